package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.internal.sink.StepSink;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Has the store decide a step, commits it to the sink, and confirms it. It is for one thread at a
 * time.
 */
final class StepCommitter {
  private final StreamSession session;
  private final WindowGate gate;
  private final StepSink sink;
  private final Consumer<StepStage> stages;
  private final BooleanSupplier isEnding;
  private long confirmed;

  StepCommitter(
      StreamSession session,
      WindowGate gate,
      StepSink sink,
      Consumer<StepStage> stages,
      BooleanSupplier isEnding) {
    this.isEnding = isEnding;
    this.session = session;
    this.gate = gate;
    this.sink = sink;
    this.stages = stages;
  }

  /** Returns once the step is confirmed, unless the job is ending. */
  void commit(StepContent content, StepReader.StepEnd end) throws FailedCommitException {
    StepSubmission submission =
        content.submission(
            session.state(),
            gate,
            InstantSource.system().instant(),
            end.position(),
            end.watermark(),
            end.restorePoint());
    stages.accept(StepStage.READ);
    sink.verify();
    Map<String, EventSpans> replaced;
    try {
      sink.tryOut(content.rows());
      replaced = sink.replacedBy(content.rows());
    } catch (RuntimeException e) {
      throw new FailedCommitException(submission, content, e);
    }
    DecidedStep step = session.decide(submission.replacing(replaced));
    stages.accept(StepStage.DECIDED);
    if (isEnding.getAsBoolean()) {
      // A transaction that began now might be cut off. The next launch voids the step.
      return;
    }
    Map<String, OffsetRanges> written;
    try {
      written =
          sink.commit(
              step,
              session.storeId(),
              content.rows(),
              content.letters(),
              () -> stages.accept(StepStage.SENT));
      stages.accept(StepStage.COMMITTED);
    } catch (IOException | RuntimeException e) {
      throw new FailedCommitException(submission, content, e);
    }
    session.confirm(step, written);
    confirmed++;
    stages.accept(StepStage.CONFIRMED);
  }

  /** How many steps it has confirmed. */
  long confirmed() {
    return confirmed;
  }
}
