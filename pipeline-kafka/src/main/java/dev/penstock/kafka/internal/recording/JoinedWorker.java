package dev.penstock.kafka.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.JoinedAttempt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a process needs to work for another's attempt.
 *
 * @param kept the holder's {@link RunningEngine#restorePoint}
 */
public record JoinedWorker(WorkerPlan plan, KafkaConnection connection, Map<String, String> kept) {
  /** Waits until the holder has set the position. It is empty if the attempt ends before that. */
  public static Optional<JoinedWorker> await(JoinedAttempt attempt) throws InterruptedException {
    while (attempt.goesOn()) {
      Optional<RecorderPoint> point = attempt.latestStep().flatMap(RecorderPoint::of);
      if (point.isPresent()) {
        return Optional.of(of(attempt, point.get()));
      }
      Thread.sleep(attempt.pause().toMillis());
    }
    return Optional.empty();
  }

  private static JoinedWorker of(JoinedAttempt attempt, RecorderPoint point) {
    PipelineSpec spec = attempt.spec();
    List<InputTopic> inputs = InputTopic.allOf(spec, attempt::layoutOf);
    KafkaConnection connection =
        KafkaConnection.of(attempt.connections(), PlainStreamJob.connectionOf(spec, inputs));
    Map<String, String> topics = new TreeMap<>();
    point.ends().forEach((asset, ends) -> topics.put(asset, ends.topic()));
    try (KafkaCluster cluster = new KafkaCluster(connection)) {
      Map<String, KafkaCluster.TopicShape> shapes = cluster.describe(topics.values());
      if (point.ends().values().stream()
          .anyMatch(it -> !it.topicId().equals(requireNonNull(shapes.get(it.topic())).id()))) {
        throw PipelineException.invalid(
            "Cannot join %s: its connection leads to another cluster here. Check %s."
                .formatted(spec.pipelineId(), connection.variable()));
      }
      return new JoinedWorker(
          WorkerPlan.of(spec, point.epoch(), inputs, topics, cluster), connection, point.kept());
    }
  }
}
