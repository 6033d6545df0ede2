package dev.penstock.runtime.internal.model.stream;

import java.time.Instant;
import java.util.Optional;

/**
 * What a version of a streamed asset stands for: one step, or several routine steps in a row that
 * were merged.
 *
 * @param from where its first step began in the input
 * @param to where its last step ended
 * @param times when the events of its rows happened
 * @param written where its rows are, if the asset is a topic. Partitions that only earlier steps
 *     wrote to have empty ranges, so the ends say how far the whole topic is confirmed
 * @param approvalId the approval of its waiver or reset
 */
public record StepRange(
    StepKind kind,
    long firstStep,
    long lastStep,
    StreamPosition from,
    StreamPosition to,
    Optional<Instant> watermark,
    long read,
    long letters,
    EventSpans times,
    Optional<OffsetRanges> written,
    Optional<String> approvalId) {

  /** Only routine steps are ever merged. */
  public enum StepKind {
    ROUTINE,
    WAIVED,
    RESET
  }

  /** One step's part in one of its outputs. */
  public static StepRange of(
      DecidedStep step, String asset, StreamPosition from, Optional<OffsetRanges> written) {
    StepSubmission it = step.submission();
    StepKind kind =
        it.reset() ? StepKind.RESET : it.usesWaiver() ? StepKind.WAIVED : StepKind.ROUTINE;
    return new StepRange(
        kind,
        it.number(),
        it.number(),
        from,
        it.position(),
        it.watermark(),
        it.read(),
        it.letters(),
        it.output(asset).times(),
        written,
        step.approvalId());
  }

  /** These steps together with those that follow them. */
  public StepRange through(StepRange later) {
    return new StepRange(
        kind,
        firstStep,
        later.lastStep,
        from,
        later.to,
        later.watermark,
        read + later.read,
        letters + later.letters,
        times.plus(later.times),
        later.written.map(more -> written.map(own -> own.through(more)).orElse(more)),
        approvalId);
  }
}
