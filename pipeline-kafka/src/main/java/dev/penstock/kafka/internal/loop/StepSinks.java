package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.MarkerTransactions;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.LetterSource;
import dev.penstock.kafka.internal.letter.LetterTopic;
import dev.penstock.kafka.internal.sink.StepSink;
import dev.penstock.kafka.internal.sink.TopicStepSink;
import dev.penstock.kafka.internal.table.PostgresFence;
import dev.penstock.kafka.internal.table.PostgresSink;
import dev.penstock.kafka.internal.table.TableLetterSource;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Chooses between topics and tables, which a stream never mixes. */
public final class StepSinks {
  private StepSinks() {}

  static StepSink open(StreamSession session, Optional<KafkaCluster> cluster) {
    List<AssetLayout> outputs = session.claim().launched().layouts();
    return areTopics(outputs)
        ? new TopicStepSink(cluster.orElseThrow(), session.claim().spec(), outputs)
        : new PostgresSink(session);
  }

  /** Fences the sink of a stream that no job holds, and returns its marker. */
  public static Optional<StepMarker> fence(
      LaunchableRun run,
      StreamStore.StreamReply stream,
      Optional<KafkaCluster> cluster,
      NamedConnections connections)
      throws IOException {
    StreamTopics own = new StreamTopics(run.definition().spec().pipelineId());
    if (!areTopics(run.layouts())) {
      return new PostgresFence(
              own.pipelineId(), run.layouts(), WorkerPlugins.find(List.of(), connections))
          .fence(stream.storeId(), stream.state());
    }
    try (MarkerTransactions<StepMarker> steps =
        MarkerTransactions.ofSteps(cluster.orElseThrow(), own)) {
      return steps.fence(List.of());
    }
  }

  /** Where a stream's sink keeps its letters. */
  public static LetterSource letters(
      LaunchableRun run, Optional<KafkaCluster> cluster, NamedConnections connections, long head) {
    PipelineSpec spec = run.definition().spec();
    boolean plain = spec.stream().orElseThrow().engine() == StreamSpec.StreamEngine.KAFKA;
    return !plain || areTopics(run.layouts())
        ? new LetterTopic(cluster.orElseThrow(), new StreamTopics(spec.pipelineId()), head)
        : new TableLetterSource(
            spec.pipelineId(), run.layouts(), WorkerPlugins.find(List.of(), connections));
  }

  private static boolean areTopics(List<AssetLayout> outputs) {
    return outputs.stream().allMatch(AssetLayout::isTopic);
  }
}
