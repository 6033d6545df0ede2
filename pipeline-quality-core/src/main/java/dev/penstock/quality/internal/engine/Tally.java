package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Threshold;
import java.math.BigDecimal;
import java.util.List;

/** What one rule keeps while the rows go by. */
interface Tally {
  /** Looks at a row. A rule on the data's shape or size has no need to. */
  default void accept(Cells row) {}

  Verdict verdict(long rows);

  /** Whether the outcome would differ without {@code blanks} rows that hold only nulls. */
  default boolean hingesOn(long blanks, long rows) {
    return false;
  }

  /** A fresh tally for rows that pass through {@code cells}. */
  static Tally of(Constraint constraint, Cells cells) {
    if (constraint instanceof Constraint.Present present) {
      String message = "The column " + present.column().name() + " is not missing.";
      return rows -> Verdict.ofViolations(0, message);
    }
    if (constraint instanceof Constraint.Typed typed) {
      return ValueTally.ofType(typed.column(), cells);
    }
    if (constraint instanceof Constraint.Bounded bounded) {
      return ValueTally.ofBound(bounded, cells);
    }
    if (constraint instanceof Constraint.Required required) {
      Threshold none = new Threshold(Threshold.Operator.EQUAL, List.of(BigDecimal.ZERO));
      return new NullTally(new Constraint.NullValues(required.column(), none, false), cells);
    }
    if (constraint instanceof Constraint.NullValues nulls) {
      return new NullTally(nulls, cells);
    }
    if (constraint instanceof Constraint.Unique || constraint instanceof Constraint.PrimaryKey) {
      return new KeyTally(constraint.columns(), constraint instanceof Constraint.PrimaryKey, cells);
    }
    if (constraint instanceof Constraint.RowCount count) {
      return new RowCountTally(count.threshold());
    }
    String subject = ((Constraint.Unsupported) constraint).subject();
    return rows -> Verdict.error("this engine does not support " + subject);
  }
}
