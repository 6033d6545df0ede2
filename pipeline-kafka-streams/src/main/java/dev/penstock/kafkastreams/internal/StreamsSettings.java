package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings of Kafka Streams that Penstock gives, and those that it refuses. */
final class StreamsSettings {
  private static final Duration LONGEST_COMMIT_PAUSE = Duration.ofSeconds(1);
  private static final Pattern CLIENT_PREFIX =
      Pattern.compile("^((main|restore|global)\\.)?(consumer|producer|admin)\\.");
  private static final Pattern RESERVED =
      Pattern.compile(
          "(default\\.)?(deserialization|production|processing)\\.exception\\.handler|default\\.client\\.supplier|__.*");

  /** Accepts that Kafka Streams drops records with no dead letter. */
  static final String DROPPED = "penstock.dropped.records";

  /** Accepts that the watermark passes rows which wait in the topology's state. */
  static final String HELD = "penstock.held.rows";

  private StreamsSettings() {}

  static PipelineException holdsRows(String pipelineId) {
    return PipelineException.invalid(
        "Cannot run %s: suppress, and a left or outer join of two streams, hold a row until a newer record comes in its partition, so a batch job could read a day without it. Write each update instead, or set %s=accept, under which such a row marks that job's result as STALE."
            .formatted(pipelineId, HELD));
  }

  static Properties defaults(PipelineSpec spec, KafkaConnection connection) {
    Properties settings = new Properties();
    settings.putAll(connection.clientSettings());
    settings.put("application.id", spec.pipelineId());
    settings.put("processing.guarantee", "exactly_once_v2");
    // A transaction that stays open for a long step would time out.
    settings.put(
        "commit.interval.ms",
        Math.min(spec.stream().orElseThrow().step().toMillis(), LONGEST_COMMIT_PAUSE.toMillis()));
    settings.put("producer.max.request.size", KafkaConnection.MAX_RECORD_BYTES);
    settings.put("producer.buffer.memory", 2L * KafkaConnection.MAX_RECORD_BYTES);
    return settings;
  }

  /** Names every setting that would break a guarantee. It quotes no value that the job gave. */
  static void check(Properties settings, String pipelineId, KafkaConnection connection) {
    Map<String, String> fixed =
        Map.of(
            "processing.guarantee",
            "exactly_once_v2",
            "bootstrap.servers",
            connection.bootstrapServers(),
            "isolation.level",
            "read_committed",
            "group.protocol",
            "classic");
    SortedSet<String> problems = new TreeSet<>();
    settings.forEach(
        (key, value) -> {
          String name = CLIENT_PREFIX.matcher(key.toString()).replaceFirst("");
          if (fixed.containsKey(name) && !fixed.get(name).equalsIgnoreCase(String.valueOf(value))) {
            problems.add(key + " must be " + fixed.get(name));
          } else if (name.startsWith("penstock.")
              && !(List.of(DROPPED, HELD).contains(key.toString()) && "accept".equals(value))) {
            problems.add(key + " is not " + DROPPED + "=accept or " + HELD + "=accept");
          } else if (RESERVED.matcher(name).matches()) {
            problems.add(key + " must not be set");
          }
        });
    Stream.of("processing.guarantee", "bootstrap.servers", "application.id")
        .filter(key -> !settings.containsKey(key))
        .forEach(key -> problems.add(key + " must stay set"));
    if (!problems.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot start %s: records could be lost or doubled, since %s. Leave that to Penstock, and catch your own code's exceptions in that code."
              .formatted(pipelineId, String.join(", and ", problems)));
    }
  }
}
