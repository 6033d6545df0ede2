package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.run.OutputServices;
import dev.penstock.runtime.internal.sink.SinkException;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;

/** One write of a frame to an attempt's branch. Columns go by name. */
public final class BranchOutput {
  private BranchOutput() {}

  public static void write(OutputServices output, Dataset<Row> rows) {
    String branch = output.stage();
    try {
      Catalogs.on(
          Optional.of(rows.sparkSession()),
          output.layout(),
          target -> check(target, output, rows.sparkSession()));
    } catch (IOException e) {
      throw PinnedRows.cannot("write", output.layout(), e);
    }
    try {
      rows.writeTo(branch).append();
    } catch (NoSuchTableException e) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot write %s: %s was dropped during the run. Create it again."
              .formatted(output.layout().asset(), output.layout().place()),
          e);
    }
  }

  /** Finds, before the rows are computed, what would keep them from being published. */
  private static long check(Target target, OutputServices output, SparkSession spark)
      throws SinkException {
    TableMetadata table = target.current();
    if (table.propertyAsBoolean(TableProperties.WRITE_AUDIT_PUBLISH_ENABLED, false)
        && Stream.of("spark.wap.id", "spark.wap.branch")
            .anyMatch(key -> spark.conf().getOption(key).isDefined())) {
      throw Fitness.unfit(
          "spark.wap.id or spark.wap.branch would keep the rows off the run's branch. Unset it");
    }
    if (!output.partitions().isEmpty()) {
      Slices.of(target.layout(), table.schema())
          .requireApart(
              table.spec(),
              output.partitions().stream()
                  .map(each -> Slot.of(target.layout().asset(), each))
                  .toList());
    }
    return new Staging(target, output.version()).head(table);
  }
}
