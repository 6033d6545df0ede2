package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judges the dead letters in the window by the limits under {@code dead_letters}. */
record LetterLimits(List<CountBound> bounds) {
  /** Empty if the definition sets no limit. */
  static Optional<LetterLimits> of(PipelineSpec stream) {
    List<CountBound> bounds = new ArrayList<>();
    stream
        .deadLetters()
        .flatMap(PipelineSpec.DeadLetters::maxRejected)
        .ifPresent(most -> bounds.add(atMost(BigDecimal.valueOf(most), false)));
    stream
        .deadLetters()
        .flatMap(PipelineSpec.DeadLetters::maxPercent)
        .ifPresent(most -> bounds.add(atMost(most, true)));
    return Optional.of(new LetterLimits(bounds)).filter(any -> !bounds.isEmpty());
  }

  RuleFinding judge(TrailingWindow window, long read, long letters, long allowance) {
    return RuleFinding.ofCount(letters, allowance, counted -> result(window, read, counted));
  }

  private StoredCheckResult result(TrailingWindow window, long read, long letters) {
    String id = StepSubmission.LETTER_CHECK;
    long all = window.tally(id).count() + letters;
    StringBuilder message =
        new StringBuilder(
            "The window has %s in %s"
                .formatted(
                    SafeText.count(all, "dead letter"),
                    SafeText.count(window.rows() + read, "record")));
    boolean exceeded = false;
    for (CountBound bound : bounds) {
      CountBound.CountSample sample = bound.sample(window, id, read, letters);
      exceeded |= bound.isExceededBy(sample);
      message
          .append(bound.percent() ? "; max_percent is " : "; max_rejected is ")
          .append(bound.threshold().operands().get(0).toPlainString());
      if (sample.padded()) {
        message.append(
            ", which is held against %s in the last %s"
                .formatted(sample.violations(), sample.rows()));
      }
    }
    message.append(exceeded && letters == 0 ? ". This step has none, so it passes." : ".");
    return new StoredCheckResult(
        id,
        exceeded && letters > 0 ? CheckOutcome.FAILED : CheckOutcome.PASSED,
        Severity.ERROR,
        Optional.of(BigDecimal.valueOf(all)),
        message.toString());
  }

  private static CountBound atMost(BigDecimal most, boolean percent) {
    return new CountBound(
        new RuleThreshold(RuleThreshold.ComparisonOperator.AT_MOST, List.of(most)), percent);
  }
}
