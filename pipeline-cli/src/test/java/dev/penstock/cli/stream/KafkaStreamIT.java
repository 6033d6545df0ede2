package dev.penstock.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.CopyingStream;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import dev.penstock.support.KafkaServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command around a stream on a real broker. */
@Tag("long")
class KafkaStreamIT extends WorkspaceTestBase {
  private final String name = "copy-" + UUID.randomUUID();
  private final Map<String, Object> broker =
      Map.of("bootstrap.servers", KafkaServer.sharedAddress());

  @BeforeEach
  void define() throws Exception {
    try (Admin admin = Admin.create(broker)) {
      admin
          .createTopics(
              Stream.of(".in", ".out").map(end -> new NewTopic(name + end, 1, (short) 1)).toList())
          .all()
          .get();
    }
    try (var producer =
        new KafkaProducer<>(broker, new StringSerializer(), new StringSerializer())) {
      for (String id : List.of("1", "\"two\"", "3")) {
        producer.send(new ProducerRecord<>(name + ".in", "{\"id\": " + id + "}")).get();
      }
    }
    here.set("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress());
    here.write(
        "copy.yaml",
        """
        pipeline: %1$s
        owner: tests
        runtime: kafka
        entrypoint: %2$s
        classpath: ['%3$s', '%4$s']
        stream: {step: 100ms}
        dead_letters: {max_percent: 100}
        inputs: [{asset: raw, topic: %1$s.in, connection: main}]
        outputs: [{asset: out, topic: %1$s.out, connection: main}]
        """
            .formatted(
                name,
                CopyingStream.class.getName(),
                Workspace.TARGET.resolve("test-classes"),
                Workspace.TARGET.resolve("lib/*")));
  }

  @AfterEach
  void deleteTopics() throws Exception {
    try (Admin admin = Admin.create(broker)) {
      admin
          .deleteTopics(
              admin.listTopics().names().get().stream()
                  .filter(topic -> topic.startsWith(name))
                  .toList())
          .all()
          .get();
    }
  }

  @Test
  void deadLettersAreReplayedAndAnEndedStreamIsReleased() throws Exception {
    here.run("deploy copy.yaml").exits(0);
    Workspace.Launch job = here.start("run copy.yaml");
    awaitLetters("1");

    assertThat(here.run("streams replay " + name).exits(2).err())
        .contains("either --reason TEXT or --dry-run");
    assertThat(
            here.run("streams replay " + name + " --dry-run --json")
                .exits(0)
                .each("/waiting", "first"))
        .containsExactly(name + ".in 0:1");
    ProcessResult replayed = here.run("streams replay " + name + " --reason again").exits(0);
    assertThat(replayed.out()).startsWith("Replayed 1 dead letter.");
    assertThat(replayed.err()).isEmpty();
    awaitLetters("2");
    assertThat(here.run("streams release " + name).exits(4).err()).contains("a job holds it");

    job.terminate().exits(75);
    assertThat(here.run("streams release " + name + " --json").exits(0).at("/decidedSteps"))
        .isEqualTo("0");
    assertThat(here.run("audit " + name + " --action stream --json").each("", "action"))
        .contains("stream.replayed", "stream.released");
    here.unset("PIPELINE_CONNECTION_MAIN");
    assertThat(here.run("streams release " + name).exits(2).err())
        .contains("PIPELINE_CONNECTION_MAIN");
  }

  private void awaitLetters(String count) throws Exception {
    Workspace.await(
        count + " dead letters",
        () -> here.run("streams list --json").each("", "deadLetters").contains(count));
  }
}
