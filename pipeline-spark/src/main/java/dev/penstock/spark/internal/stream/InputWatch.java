package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows the topics that a stream reads, and tells the store where they end from its own thread. */
final class InputWatch implements RunServices.AttemptResource {
  private static final Logger LOG = LoggerFactory.getLogger("dev.penstock.spark.SparkStream");

  private final RunServices run;
  private final List<InputTopic> topics;
  private final KafkaCluster cluster;
  private final StreamTopics own;
  private final StartingOffsets offsets;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Map<String, StepRange> reported = Map.of();

  InputWatch(RunServices run) {
    this.run = run;
    PipelineSpec spec = run.spec();
    topics = InputTopic.allOf(spec, run::layoutOf);
    Set<String> connections =
        Stream.concat(
                topics.stream().map(InputTopic::connection),
                spec.outputs().stream()
                    .filter(OutputSpec::isTopic)
                    .flatMap(it -> it.connection().stream()))
            .collect(Collectors.toCollection(TreeSet::new));
    if (topics.isEmpty() || connections.size() > 1) {
      throw PipelineException.invalid(
          "Cannot run the stream %s: %s."
              .formatted(
                  spec.pipelineId(),
                  topics.isEmpty()
                      ? "none of its inputs is a topic. Give it one"
                      : "its topics are on the connections " + connections + ". Use one"));
    }
    cluster = new KafkaCluster(KafkaConnection.of(run.connections(), topics.get(0).connection()));
    own = new StreamTopics(spec.pipelineId());
    offsets =
        new StartingOffsets(cluster, own, topics.stream().map(InputTopic::topic).toList(), true);
  }

  List<InputTopic> topics() {
    return topics;
  }

  KafkaCluster cluster() {
    return cluster;
  }

  StreamTopics own() {
    return own;
  }

  StartingOffsets offsets() {
    return offsets;
  }

  /** Creates the stream's own topics, once its inputs are known to exist. */
  void prepare() {
    var unused = cluster.describe(offsets.inputs());
    own.prepare(cluster);
  }

  /** Where the topics end. It fails if a topic is no longer the one that a position is in. */
  StreamPosition logEnds(StreamPosition position) {
    StreamPosition ends = cluster.logEnds(offsets.topics());
    ends.topics().forEach((topic, it) -> offsets.requireSameTopic(position, topic, it.topicId()));
    return ends;
  }

  /** The head of each input that another stream writes, by asset. */
  Map<String, StepRange> reportedHeads() {
    return reported;
  }

  void startReports() {
    DaemonThreads.start("stream-report", this::reportUntilClosed);
  }

  @Override
  public void close() {
    closed.countDown();
    cluster.close();
  }

  private void reportUntilClosed() {
    Duration pause = run.stream().reportPause();
    try {
      do {
        try {
          reported = run.stream().report(cluster.ends(offsets.topics()));
          if (!run.isStopped() && !run.isLeaseInDoubt()) {
            cluster.mirror(own.pipelineId(), run.stream().state().position(), pause);
          }
        } catch (RuntimeException e) {
          // The query runs into any fault that matters, and reports it.
          LOG.debug("The stream's lag may be out of date.");
        }
      } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
