package dev.penstock.kafka.internal.operation;

import dev.penstock.kafka.internal.client.FlinkTransactions;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.LetterReplay;
import dev.penstock.kafka.internal.letter.LetterSource;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.loop.StepSinks;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * What an operator does to a stream that needs Kafka as well as the store. Each call throws a
 * {@link PipelineException} if it fails.
 */
public record StreamOperations(
    RuntimeStore store, NamedConnections connections, String pipelineId) {
  private static final int MAX_REASONS = 100;

  /**
   * The letters that have one input and one reason. It holds no cell.
   *
   * @param first where the original of the oldest is, such as {@code orders 0:17}
   */
  public record LetterGroup(String asset, String reason, long letters, String first) {}

  private interface ClusterCall<T> {
    T call(LaunchableRun run, Optional<KafkaCluster> cluster) throws IOException;
  }

  /** Ends the open transaction of a job that is gone, and settles its decided step. */
  public StreamStatus release() {
    StreamStore.StreamReply abandoned = store.streams().abandoned(pipelineId);
    if (engine() == StreamSpec.StreamEngine.SPARK) {
      throw PipelineException.invalid(
          "Cannot release %s: a Spark stream leaves no transaction open. Its next launch settles its last step."
              .formatted(pipelineId));
    }
    if (engine().commitsUnasked()) {
      throw PipelineException.invalid(
          "Cannot release %s: with 'runtime: %s', Penstock opens no transaction. Kafka ends those of a dead job after transaction.timeout.ms, and the next launch records what it had committed."
              .formatted(pipelineId, engine().runtime()));
    }
    if (engine() == StreamSpec.StreamEngine.FLINK) {
      // Only Flink can commit a decided step, by restoring its checkpoint.
      return withCluster(
          "release " + pipelineId,
          (run, cluster) -> {
            new FlinkTransactions(pipelineId).abort(cluster.orElseThrow(), this::isLeftOver);
            return store.streams().status(pipelineId);
          });
    }
    Optional<StepMarker> marker =
        withCluster(
            "release " + pipelineId,
            (run, cluster) -> StepSinks.fence(run, abandoned, cluster, connections));
    return store.streams().release(pipelineId, abandoned.state().nextStep(), marker);
  }

  /** Feeds the letters that are waiting back to the stream, and returns how many they were. */
  public long replay(String reason) {
    if (engine().commitsUnasked()) {
      throw PipelineException.invalid(
          "Cannot replay the dead letters of %s: with 'runtime: %s', a record that came through a retry topic would miss the state of its key. Send the records in %s to their input topic again, or read the input again with 'pipeline streams reset'."
              .formatted(
                  pipelineId, engine().runtime(), new StreamTopics(pipelineId).deadLetters()));
    }
    if (launched().definition().spec().readsChanges()) {
      throw PipelineException.invalid(
          "Cannot replay the dead letters of %s: they are changes that later ones may have overtaken. Have the rows sent again with an UPDATE that changes nothing, and make a deletion in the output yourself. Or copy all rows anew with 'pipeline streams reset %1$s --to earliest'."
              .formatted(pipelineId));
    }
    return withLetters(
        "replay the dead letters of ",
        (cluster, letters) ->
            new LetterReplay(cluster.orElseThrow(), new StreamTopics(pipelineId), letters)
                .replay(count -> store.streams().replaying(pipelineId, count, reason)));
  }

  /** The letters that a replay would take, with the largest group first. */
  public List<LetterGroup> waitingLetters() {
    Map<List<String>, LetterGroup> groups = new LinkedHashMap<>();
    Consumer<DeadLetterRecord> count =
        letter -> {
          boolean fits =
              groups.size() < MAX_REASONS
                  || groups.containsKey(List.of(letter.asset(), letter.reason()));
          LetterGroup one =
              new LetterGroup(
                  fits ? letter.asset() : "",
                  fits ? letter.reason() : "other reasons",
                  1,
                  letter.origin().describe());
          groups.merge(
              List.of(one.asset(), one.reason()),
              one,
              (known, more) ->
                  new LetterGroup(
                      known.asset(), known.reason(), known.letters() + 1, known.first()));
        };
    return withLetters(
        "list the dead letters of ",
        (cluster, letters) -> {
          if (cluster.isPresent()) {
            new LetterReplay(cluster.get(), new StreamTopics(pipelineId), letters).waiting(count);
          } else {
            StreamPosition unused =
                letters.read(StreamPosition.NONE, letters.end(), Integer.MAX_VALUE, count);
          }
          return groups.values().stream()
              .sorted(Comparator.comparingLong(LetterGroup::letters).reversed())
              .toList();
        });
  }

  /**
   * The state is read after the transactions are listed, so a job that has just started is spared.
   */
  private boolean isLeftOver(FlinkTransactions.TransactionName name) {
    return name.stepAmong(FlinkCheckpoint.restorable(store.streams().abandoned(pipelineId).state()))
        .isEmpty();
  }

  private StreamSpec.StreamEngine engine() {
    return store.streams().status(pipelineId).settings().engine();
  }

  private <T> T withLetters(
      String action, BiFunction<Optional<KafkaCluster>, LetterSource, T> work) {
    return withCluster(
        action + pipelineId,
        (run, cluster) -> {
          long head = store.streams().status(pipelineId).head().orElse(0L);
          try (LetterSource letters = StepSinks.letters(run, cluster, connections, head)) {
            return work.apply(cluster, letters);
          }
        });
  }

  private LaunchableRun launched() {
    return store.dispatch().order(store.streams().status(pipelineId).runId());
  }

  private <T> T withCluster(String action, ClusterCall<T> work) {
    LaunchableRun run = launched();
    PipelineSpec spec = run.definition().spec();
    Optional<String> name =
        PlainStreamJob.brokersOf(spec, InputTopic.allOf(spec, store.upkeep()::layout));
    try {
      if (name.isEmpty()) {
        return work.call(run, Optional.empty());
      }
      KafkaCluster cluster = new KafkaCluster(KafkaConnection.of(connections, name.get()));
      try (cluster) {
        return work.call(run, Optional.of(cluster));
      } catch (KafkaException e) {
        if (Stream.of(
                ProducerFencedException.class,
                InvalidProducerEpochException.class,
                InvalidTxnStateException.class)
            .anyMatch(type -> CauseChain.include(e, type))) {
          throw new PipelineException(
              ExitCode.BUSY,
              "Cannot %s: somebody else has started the same, and takes over. Nothing is done twice."
                  .formatted(action));
        }
        throw cluster.failure(action, e);
      }
    } catch (JobFailure e) {
      throw new PipelineException(
          e.isRetryable() ? ExitCode.RETRYABLE : ExitCode.FAILED, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE, "Cannot %s: %s. Try again.".formatted(action, IoErrors.describe(e)));
    }
  }
}
