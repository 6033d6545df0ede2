package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.quality.RunFacts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Judges rules that compare the number of rows with what a run knows. */
final class RunCountJudge {
  private RunCountJudge() {}

  static RuleVerdict change(RuleCondition.CountChange rule, long rows, RuleContext context) {
    if (context.run().isEmpty()) {
      return RuleVerdict.error("only a run knows earlier publications; skip the rule here");
    }
    Optional<Partition> partition = context.span().map(PartitionSpan::partition);
    List<Long> earlier = context.run().get().earlierCounts(partition, rule.last());
    if (earlier.isEmpty()) {
      return RuleVerdict.of(true, null, "There is no earlier publication to compare with.");
    }
    long sum = earlier.stream().mapToLong(Long::longValue).sum();
    String mean = RuleVerdict.brief(RuleVerdict.ratio(BigDecimal.valueOf(sum), earlier.size()));
    String before =
        earlier.size() == 1
            ? sum + " last time"
            : "a mean of " + mean + " in the last " + earlier.size();
    String found = "The data has " + MatchedRows.rows(rows) + ", against " + before;
    String demand = "; the change in percent " + rule.threshold().describe() + ".";
    if (sum == 0 && rows > 0) {
      BigDecimal beyondAll = Collections.max(rule.threshold().operands()).add(BigDecimal.ONE);
      return RuleVerdict.of(rule.threshold().isMetBy(beyondAll, 1), null, found + demand);
    }
    BigDecimal change = BigDecimal.valueOf(Math.abs(rows * earlier.size() - sum)).movePointRight(2);
    BigDecimal percent = RuleVerdict.ratio(change, Math.max(sum, 1)).round(MathContext.DECIMAL64);
    return RuleVerdict.of(
        rule.threshold().isMetBy(change, Math.max(sum, 1)),
        percent,
        found + ", which is " + RuleVerdict.brief(percent) + "%" + demand);
  }

  /** The {@code rows} are those of all parts. */
  static RuleVerdict reconciliation(long rows, RuleContext context) {
    Optional<RunFacts.RecordCounts> known = context.run().flatMap(RunFacts::counts);
    if (known.isEmpty()) {
      return RuleVerdict.error(
          context.run().isEmpty()
              ? "only a run knows how many records were read; skip the rule here"
              : "the job did not count what it read; call run.records().read(count)");
    }
    RunFacts.RecordCounts counts = known.get();
    if (counts.writtenElsewhere() && counts.written().isEmpty()) {
      return RuleVerdict.error(
          "the run has other outputs, so the job must count all that it wrote; call run.records().written(count)");
    }
    long written = counts.writtenElsewhere() ? counts.written().get() : rows;
    long lost = counts.read() - written - counts.rejected() - counts.filtered();
    String message =
        String.format(
            Locale.ROOT,
            "Of %s read, %,d were written, %,d rejected and %,d filtered, which leaves %,d.",
            SafeText.count(counts.read(), "record"),
            written,
            counts.rejected(),
            counts.filtered(),
            lost);
    return RuleVerdict.of(lost == 0, lost, message);
  }
}
