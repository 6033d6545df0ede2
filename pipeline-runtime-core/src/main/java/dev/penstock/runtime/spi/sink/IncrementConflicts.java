package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.util.List;

/** Makes the results of {@link IncrementalSink#findConflicts}, in the same words for every sink. */
public final class IncrementConflicts {
  private IncrementConflicts() {}

  /** Staged rows would repeat the key of rows that stay in the table. */
  public static CheckResult repeatedKey(UniqueKey key, long rows) {
    return failed(
        key.checkId(),
        key.severity(),
        rows,
        "%s would repeat the %s of a row that the table already has."
            .formatted(SafeText.count(rows, "staged row"), String.join(", ", key.columns())));
  }

  /** A merge would change or delete rows that have no version, and may be newer. */
  public static CheckResult outOfOrder(long rows) {
    return failed(
        "_merge_order",
        Severity.ERROR,
        rows,
        "The table has taken in newer data than this run's, which would change %s. Set version_column and fill it in those rows, so that the higher version stays; or approve the run, to overwrite them."
            .formatted(SafeText.count(rows, "existing row")));
  }

  /** A merge would reset columns that the job may just have left out. */
  public static CheckResult wipedColumns(List<String> columns, long rows) {
    return failed(
        "_merge_columns",
        Severity.ERROR,
        rows,
        "The merge would wipe %s in %s, and nothing says that the job staged that. List the columns that it stages under 'columns' in the definition."
            .formatted(String.join(", ", columns), SafeText.count(rows, "existing row")));
  }

  /** Whether a conflict would lose rows. Such a one blocks even where the gate only reports. */
  public static boolean losesData(CheckResult conflict) {
    return conflict.id().startsWith("_merge_");
  }

  private static CheckResult failed(String id, Severity severity, long rows, String message) {
    return CheckResult.of(id, CheckOutcome.FAILED, severity, BigDecimal.valueOf(rows), message);
  }
}
