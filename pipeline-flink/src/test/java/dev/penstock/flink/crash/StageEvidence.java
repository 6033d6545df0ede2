package dev.penstock.flink.crash;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.kafka.internal.client.FlinkTransactions;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells from the store, the checkpoint files and the sinks whether a stream is at a stage, so that
 * no case rests on its trap's word alone.
 *
 * @param step the one that the trap has chosen; none in a takeover
 * @param writtenBefore as {@link OrderLedger#written} was when the case began
 */
record StageEvidence(
    OrderLedger stream, CheckpointStage stage, Optional<StepSubmission> step, long writtenBefore) {
  private enum Share {
    NONE,
    SOME,
    ALL
  }

  boolean isPresent() throws IOException {
    StreamStore.StreamSnapshot now = stream.peek();
    StreamState state = now.state();
    Optional<Boolean> settled = now.holder().map(StreamStore.StreamHolder::settled);
    return switch (stage) {
      case CLAIMED -> settled.equals(Optional.of(false));
      case RESTORED -> settled.equals(Optional.of(true)) && !hasOwnStep(now);
      case OPENING_DECIDED -> state.head().isEmpty() && state.decided().size() == 1;
      case WRITTEN -> state.nextStep() == chosen().number() && stream.written() > writtenBefore;
      // Letters that were never sent have no open transaction, just as committed ones have none.
      case LETTERS_UNSENT ->
          isDecided(state) && !isComplete() && shows(state, Share.NONE, Share.ALL);
      case DECIDED -> isDecided(state) && !isComplete() && shows(state, Share.NONE, Share.NONE);
      case CHECKPOINTED, SAVED, ADMITTED -> isCommitting(state, Share.NONE, Share.NONE);
      case HALF_COMMITTED -> isCommitting(state, Share.SOME, Share.NONE);
      case LETTERS_COMMITTED -> isCommitting(state, Share.NONE, Share.ALL);
      case ROWS_COMMITTED -> isCommitting(state, Share.ALL, Share.NONE);
      case COMMITTED -> isCommitting(state, Share.ALL, Share.ALL);
      case CONFIRMED ->
          state.head().map(DecidedStep::version).equals(Optional.of(chosen().version()))
              && shows(state, Share.ALL, Share.ALL);
    };
  }

  /** What took the state of the step. */
  FlinkCheckpoint taken() {
    return FlinkCheckpoint.of(chosen()).orElseThrow();
  }

  private StepSubmission chosen() {
    return step.orElseThrow();
  }

  private static boolean hasOwnStep(StreamStore.StreamSnapshot now) {
    AttemptStore.AttemptLease lease = now.holder().orElseThrow().lease();
    return Stream.concat(now.state().head().stream(), now.state().decided().stream())
        .anyMatch(it -> it.runId().equals(lease.runId()) && it.attempt() == lease.attempt());
  }

  private boolean isDecided(StreamState state) {
    return state.decided().stream().anyMatch(it -> it.version().equals(chosen().version()));
  }

  private boolean isComplete() throws IOException {
    return CheckpointFiles.completed(taken()).isPresent();
  }

  private boolean isCommitting(StreamState state, Share rows, Share letters) throws IOException {
    return isDecided(state) && isComplete() && shows(state, rows, letters);
  }

  /**
   * Whether so much of the step is committed. In a topic that goes by its transactions, since an
   * open one hides the rows of those that have committed after it began.
   */
  private boolean shows(StreamState state, Share rows, Share letters) throws IOException {
    FlinkTransactions names = new FlinkTransactions(stream.name);
    List<String> open =
        stream.cluster.openTransactions().stream()
            .filter(id -> names.parse(id).filter(it -> it.isCommittedBy(taken())).isPresent())
            .toList();
    String ofLetters = names.prefix(taken().job(), new StreamTopics(stream.name).deadLetters());
    long openLetters = open.stream().filter(id -> id.startsWith(ofLetters)).count();
    int outputs = stream.sink.outputs().size();
    if (share(1 - openLetters, 1) != letters) {
      return false;
    } else if (stream.sink == CountingJob.OutputKind.KAFKA) {
      int writers = outputs * CountingJob.PARALLELISM;
      return share(writers - (open.size() - openLetters), writers) == rows;
    }
    Set<Long> orders = stream.ordersBefore(chosen().position());
    Stream.concat(state.head().stream(), state.decided().stream())
        .filter(it -> it.number() < chosen().number())
        .forEach(it -> orders.removeAll(stream.ordersBefore(it.submission().position())));
    long visible = 0;
    for (String output : stream.sink.outputs()) {
      visible += stream.visible(output).stream().filter(it -> orders.contains(it.order())).count();
    }
    return share(visible, (long) outputs * orders.size() * CountingJob.PRODUCTS) == rows;
  }

  private static Share share(long part, long whole) {
    return part == 0 ? Share.NONE : part == whole ? Share.ALL : Share.SOME;
  }
}
