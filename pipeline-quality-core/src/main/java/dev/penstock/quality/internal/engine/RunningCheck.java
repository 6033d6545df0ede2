package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Rule;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tally, with what becomes of it where the data lacks one of its columns. */
final class RunningCheck {
  private enum WhenAbsent {
    FAIL,
    ERROR,
    SKIP
  }

  private final String id;
  private final Severity severity;
  private final List<Column> columns;
  private final Tally tally;
  private final WhenAbsent whenAbsent;
  private @Nullable Gap gap;
  private boolean reading;
  private boolean applies;

  private RunningCheck(
      String id, Severity severity, List<Column> columns, Tally tally, WhenAbsent whenAbsent) {
    this.id = id;
    this.severity = severity;
    this.columns = columns;
    this.tally = tally;
    this.whenAbsent = whenAbsent;
    this.applies = whenAbsent != WhenAbsent.SKIP;
  }

  static RunningCheck of(Rule rule, Cells cells) {
    Constraint constraint = rule.constraint();
    return new RunningCheck(
        rule.id(),
        rule.severity(),
        constraint.columns(),
        Tally.of(constraint, cells),
        constraint instanceof Constraint.Present ? WhenAbsent.FAIL : WhenAbsent.ERROR);
  }

  /** Applies only to parts that have the column, since writers often leave it to the path. */
  static RunningCheck ofPartition(PartitionSpan span, Column column, Cells cells) {
    Tally tally = new PartitionTally(span, column, cells);
    return new RunningCheck(
        ReservedIds.PARTITION, Severity.ERROR, List.of(column), tally, WhenAbsent.SKIP);
  }

  void begin(Map<String, Gap> gaps) {
    Optional<Gap> found =
        columns.stream().flatMap(column -> Stream.ofNullable(gaps.get(column.name()))).findFirst();
    boolean skipped = whenAbsent == WhenAbsent.SKIP && found.filter(Gap::absent).isPresent();
    if (gap == null && !skipped) {
      gap = found.orElse(null);
    }
    applies |= !skipped;
    reading = gap == null && !skipped;
  }

  void accept(Cells row) {
    if (reading) {
      tally.accept(row);
    }
  }

  /** Whether there is a result to report. */
  boolean applies() {
    return applies;
  }

  Severity severity() {
    return severity;
  }

  boolean hingesOn(long blanks, long rows) {
    return gap == null && tally.hingesOn(blanks, rows);
  }

  CheckResult result(long rows) {
    if (gap == null) {
      return tally.verdict(rows).as(id, severity);
    }
    return gap.absent() && whenAbsent == WhenAbsent.FAIL
        ? Verdict.ofViolations(1, "A column is missing: " + gap.cause() + ".").as(id, severity)
        : error(gap.cause());
  }

  CheckResult error(String cause) {
    return Verdict.error(cause).as(id, severity);
  }
}
