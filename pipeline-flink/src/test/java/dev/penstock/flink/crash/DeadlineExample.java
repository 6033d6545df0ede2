package dev.penstock.flink.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.support.FlinkJobJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The deadline job of the enforcement example, with its code and its contract as they are. Its
 * topics are the test's own, and the test takes the place of the stream that captures the cases.
 */
final class DeadlineExample implements AutoCloseable {
  private static final String MAIN = "dev.penstock.examples.deadlines.DeadlineJob";

  final String name = "d" + UUID.randomUUID().toString().substring(0, 8);
  private final String cases = name + ".cases";
  private final String breaches = name + ".breaches";
  private final OwnedTopics topics = new OwnedTopics(name);
  private final Path source;
  private final Path folder;
  private long version;

  DeadlineExample(Path source, Path root) throws IOException {
    this.source = source;
    folder = Files.createDirectory(root.resolve(name));
    topics.create(List.of(cases, breaches), 1);
    Files.copy(source.resolve("breaches.odcs.yaml"), folder.resolve("breaches.odcs.yaml"));
    Files.writeString(
        folder.resolve("pipeline.yaml"),
        Files.readString(source.resolve("deadlines.yaml"))
            .replace("pipeline: case-deadlines", "pipeline: " + name)
            .replace("topic: breaches", "topic: " + breaches)
            .replace(
                "- asset: silver.case",
                "- {asset: silver.case, topic: "
                    + cases
                    + ", connection: main, event_time: happened_at}"));
  }

  static Instant at(String time) {
    return Instant.parse("2024-03-01T" + time + ":00Z");
  }

  /** Compiles the job, since its module is built after this one. */
  String jar() throws IOException {
    Path classes = Files.createDirectory(folder.resolve("classes"));
    Path code = source.resolve("src/main/java/" + MAIN.replace('.', '/') + ".java");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "-d",
                    classes.toString(),
                    code.toString()))
        .as("the compiler's status")
        .isZero();
    return FlinkJobJar.write(folder.resolve("deadlines.jar"), MAIN, classes).toString();
  }

  String flag() {
    return "--pipeline.definition=" + folder.resolve("pipeline.yaml");
  }

  /** Sends a case as it is after a change. The times are of one day. */
  void send(long id, String happened, String due, @Nullable String decided) throws Exception {
    topics.send(
        cases,
        0,
        """
        {"id": %s, "version": %s, "deleted": false, "office": "north", "penalty": 100.50,
         "happened_at": "%s", "due_at": "%s", "decided_at": %s}
        """
            .formatted(
                id,
                ++version,
                at(happened),
                at(due),
                decided == null ? null : "\"" + at(decided) + "\""));
  }

  /** The case and the sign of each committed entry. */
  List<String> breaches() throws Exception {
    topics.awaitClosed(List.of(breaches));
    List<String> entries = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : topics.records(breaches)) {
      JsonNode entry = new ObjectMapper().readTree(record.value());
      entries.add("case " + entry.get("case_id") + ": " + entry.get("sign"));
    }
    return entries;
  }

  @Override
  public void close() throws Exception {
    topics.close();
  }
}
