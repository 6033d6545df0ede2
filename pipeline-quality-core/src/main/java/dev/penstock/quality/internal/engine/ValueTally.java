package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Bound;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.quality.internal.value.Value;
import java.math.BigDecimal;
import java.util.function.Predicate;

/** Counts the cells of a column that a test refuses. Nulls are not tested. */
final class ValueTally implements Tally {
  private final Column column;
  private final int index;
  private final Predicate<Value> allowed;
  private final String breach;
  private final Hits violations = new Hits();
  private final Hits oversized = new Hits();
  private long emptyStrings;
  private long incomparable;

  private ValueTally(Column column, Cells cells, Predicate<Value> allowed, String breach) {
    this.column = column;
    this.index = cells.indexOf(column);
    this.allowed = allowed;
    this.breach = breach;
  }

  static Tally ofType(Column column, Cells cells) {
    Predicate<Value> allowed =
        column.type() == LogicalType.INTEGER
            ? value -> value instanceof Value.Exact exact && exact.isWhole()
            : value -> value != Value.Special.MALFORMED;
    return new ValueTally(column, cells, allowed, "not " + column.type().description());
  }

  static Tally ofBound(Constraint.Bounded rule, Cells cells) {
    BigDecimal limit = ((Value.Exact) Value.read(rule.column().type(), rule.limit())).number();
    Bound bound = rule.bound();
    Predicate<Value> allowed =
        value ->
            value instanceof Value.Exact exact
                ? bound.allows(exact.number().compareTo(limit))
                : (value == Value.Special.POSITIVE_INFINITY && bound.allows(1))
                    || (value == Value.Special.NEGATIVE_INFINITY && bound.allows(-1));
    return new ValueTally(rule.column(), cells, allowed, bound.breach() + " " + rule.limit());
  }

  @Override
  public void accept(Cells row) {
    Value value = row.value(index);
    if (value == Value.Special.OVERSIZED) {
      oversized.add(row);
    } else if (value != null && !allowed.test(value)) {
      violations.add(row);
      emptyStrings += "".equals(row.text(index)) ? 1 : 0;
      incomparable += value == Value.Special.MALFORMED || value == Value.Special.NAN ? 1 : 0;
    }
  }

  @Override
  public Verdict verdict(long rows) {
    if (oversized.count() > 0) {
      return Verdict.error(
          "%s is past the limit of %s in %s"
              .formatted(column.name(), Numbers.LIMITS, oversized.describe()));
    }
    String mistyped = "not " + column.type().description();
    return Verdict.ofViolations(
        violations.count(),
        "The column %s is %s in %s%s."
            .formatted(
                column.name(),
                incomparable == 0 || breach.equals(mistyped) ? breach : breach + " or " + mistyped,
                violations.describe(),
                emptyStrings == 0
                    ? ""
                    : ", counting " + emptyStrings + " where it is an empty string and not null"));
  }
}
