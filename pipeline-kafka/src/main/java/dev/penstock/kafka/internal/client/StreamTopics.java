package dev.penstock.kafka.internal.client;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;

/** The topics that a stream has for itself. */
public record StreamTopics(String pipelineId) {
  /** The partition of {@link #steps} that has the markers of steps. */
  public static final int MARKER_PARTITION = 0;

  /**
   * The partition that says how far replays have come. It is apart so that a replay's open
   * transaction hides no marker.
   */
  public static final int REPLAY_PARTITION = 1;

  /** Room for the largest record of a default topic, even if it was compressed to an eighth. */
  private static final String LETTER_BYTES = Integer.toString(8 << 20);

  public String deadLetters() {
    return pipelineId + ".dead-letters";
  }

  public String retry() {
    return pipelineId + ".retry";
  }

  public String steps() {
    return pipelineId + ".steps";
  }

  public List<String> all() {
    return List.of(deadLetters(), retry(), steps());
  }

  /** Creates those that are missing, and refuses a topic of markers that could lose them. */
  public void prepare(KafkaCluster cluster) {
    Map<String, String> kept =
        Map.of(
            "cleanup.policy",
            "delete",
            "retention.ms",
            "-1",
            "retention.bytes",
            "-1",
            "max.message.bytes",
            LETTER_BYTES);
    Set<String> existing = cluster.find(all()).keySet();
    List<NewTopic> missing =
        Stream.of(
                topic(deadLetters(), 1, kept),
                topic(retry(), 1, kept),
                topic(steps(), 2, Map.of("cleanup.policy", "compact", "segment.ms", "14400000")))
            .filter(topic -> !existing.contains(topic.name()))
            .toList();
    if (!missing.isEmpty()) {
      cluster.create(missing);
    }
    Map<String, TopicLimits> limits = cluster.limits(all());
    for (String topic : all()) {
      boolean ofMarkers = topic.equals(steps());
      if (requireNonNull(limits.get(topic)).compacted() != ofMarkers) {
        throw PipelineException.invalid(
            "Cannot use the topic %s: Kafka would delete records that %s needs. Set its cleanup.policy to %s."
                .formatted(topic, pipelineId, ofMarkers ? "compact" : "delete"));
      }
    }
    if (requireNonNull(cluster.describe(List.of(steps())).get(steps())).partitions()
        <= REPLAY_PARTITION) {
      throw PipelineException.invalid(
          "Cannot use the topic %s: it has 1 partition, and needs 2. Add one.".formatted(steps()));
    }
  }

  private static NewTopic topic(String name, int partitions, Map<String, String> settings) {
    return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
  }
}
