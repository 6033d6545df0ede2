package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.Row;
import dev.penstock.quality.internal.rows.RowSink;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.spi.OutputCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One pass over the rows, for all of a table's rules at once. */
public final class Evaluation implements RowSink {
  private final Cells cells;
  private final List<RunningCheck> checks;
  private final Hits blanks = new Hits();
  private long rows;

  private Evaluation(Cells cells, List<RunningCheck> checks) {
    this.cells = cells;
    this.checks = checks;
  }

  /** Gives a result for each rule, in order, and then those with {@link ReservedIds}. */
  public static OutputCheck.Report run(Table table, Optional<PartitionSpan> span, RowSource source)
      throws InterruptedException {
    Set<Column> columns = new LinkedHashSet<>();
    table.rules().forEach(rule -> columns.addAll(rule.constraint().columns()));
    Optional<Column> key = span.map(it -> keyColumn(it.partition().key(), columns));
    key.ifPresent(columns::add);
    Cells cells = new Cells(List.copyOf(columns));
    List<RunningCheck> checks = new ArrayList<>();
    table.rules().forEach(rule -> checks.add(RunningCheck.of(rule, cells)));
    span.ifPresent(it -> checks.add(RunningCheck.ofPartition(it, key.orElseThrow(), cells)));

    Evaluation evaluation = new Evaluation(cells, checks);
    try {
      source.read(columns.stream().map(Column::name).toList(), evaluation);
      return evaluation.report();
    } catch (UnreadableDataException e) {
      return evaluation.unreadable(e.reason());
    }
  }

  // A second spelling of a contract's column would compete with it for the same header.
  private static Column keyColumn(String key, Set<Column> columns) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(key))
        .min(Comparator.comparing(column -> !column.name().equals(key)))
        .orElse(new Column(key, LogicalType.STRING));
  }

  @Override
  public void begin(String name, Map<String, Gap> gaps) {
    cells.beginPart(name);
    checks.forEach(check -> check.begin(gaps));
  }

  @Override
  public void accept(Row row) {
    rows++;
    cells.advance(row);
    if (cells.isBlank()) {
      blanks.add(cells);
    }
    for (RunningCheck check : checks) {
      check.accept(cells);
    }
  }

  private OutputCheck.Report report() {
    List<CheckResult> results = new ArrayList<>();
    applying().forEach(check -> results.add(check.result(rows)));
    if (blanks.count() > 0) {
      results.add(blankRows());
    }
    return new OutputCheck.Report(results, rows);
  }

  /** The doubt weighs as much as the gravest rule that it decides. */
  private CheckResult blankRows() {
    Severity severity =
        applying()
            .filter(check -> check.hingesOn(blanks.count(), rows))
            .map(RunningCheck::severity)
            .min(Comparator.naturalOrder())
            .orElse(Severity.INFO);
    String message =
        "Cannot tell blank lines from rows of nulls, so %s counted as nulls; remove blank lines, or give null a spelling such as NA."
            .formatted(blanks.describe());
    return new Verdict(CheckOutcome.ERROR, null, message).as(ReservedIds.BLANK_ROWS, severity);
  }

  /** Unreadable data blocks even if every rule is a warning, or there is no rule. */
  private OutputCheck.Report unreadable(String reason) {
    List<CheckResult> results = new ArrayList<>();
    applying().forEach(check -> results.add(check.error(reason)));
    results.add(
        new Verdict(CheckOutcome.ERROR, null, "Cannot check the data: " + reason + ".")
            .as(ReservedIds.READABLE, Severity.ERROR));
    return new OutputCheck.Report(results, null);
  }

  private Stream<RunningCheck> applying() {
    return checks.stream().filter(RunningCheck::applies);
  }
}
