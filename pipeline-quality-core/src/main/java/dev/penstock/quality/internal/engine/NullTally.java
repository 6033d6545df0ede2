package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Constraint;
import java.math.BigDecimal;
import java.math.MathContext;

/** Counts a column's nulls. */
final class NullTally implements Tally {
  private final Constraint.NullValues rule;
  private final int index;
  private final Hits nulls = new Hits();
  private final Hits doubtful = new Hits();

  NullTally(Constraint.NullValues rule, Cells cells) {
    this.rule = rule;
    this.index = cells.indexOf(rule.column());
  }

  @Override
  public void accept(Cells row) {
    if (row.text(index) == null) {
      nulls.add(row);
    } else if (row.mayBeNull(index)) {
      doubtful.add(row);
    }
  }

  @Override
  public Verdict verdict(long rows) {
    String column = "The column " + rule.column().name();
    if (rows == 0) {
      return Verdict.ofViolations(0, column + " has no rows to judge.");
    }
    String found = column + " is null in " + nulls.describe();
    boolean passed = passes(nulls.count(), rows);
    if (passed != passes(nulls.count() + doubtful.count(), rows)) {
      return Verdict.nullsInDoubt(doubtful);
    }
    String demand = rule.threshold().describe();
    if (!rule.percent()) {
      return Verdict.of(
          passed, BigDecimal.valueOf(nulls.count()), found + "; the count " + demand + ".");
    }
    BigDecimal share =
        hundredfold(nulls.count()).divide(BigDecimal.valueOf(rows), MathContext.DECIMAL64);
    String shown = share.round(new MathContext(6)).toPlainString();
    return Verdict.of(
        passed, share, "%s, %s%% of %s; the percentage %s.".formatted(found, shown, rows, demand));
  }

  @Override
  public boolean hingesOn(long blanks, long rows) {
    return passes(nulls.count(), rows) != passes(nulls.count() - blanks, rows - blanks);
  }

  private boolean passes(long count, long rows) {
    if (rows == 0) {
      return true;
    }
    return rule.percent()
        ? rule.threshold().isMetBy(hundredfold(count), rows)
        : rule.threshold().isMetBy(count);
  }

  private static BigDecimal hundredfold(long count) {
    return BigDecimal.valueOf(count).movePointRight(2);
  }
}
