package dev.penstock.spark.internal.stream.sink;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.stream.TableFence;
import dev.penstock.runtime.internal.stream.TableSteps;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.iceberg.BranchOutput;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.stream.screen.ScreenedRows;
import dev.penstock.spark.internal.stream.screen.SinkDemands;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.functions;

/**
 * Commits each step to an Iceberg table as a batch run's increment: the executors write a branch,
 * and one snapshot then puts its files on main.
 */
public final class IcebergStepSink implements SparkStepSink {
  private static final String ORDER = "penstock_order";
  private static final String RANK = "penstock_rank";

  private final StreamSession session;
  private final TableSteps steps;
  private final AssetLayout table;
  private final SparkSession spark;

  public IcebergStepSink(StreamSession session, SparkSession spark) {
    this.session = session;
    steps = new TableSteps(session);
    table = session.claim().launched().layouts().get(0);
    this.spark = spark;
  }

  @Override
  public StreamState recover() throws IOException {
    return steps.recover();
  }

  @Override
  public Optional<StepMarker> marker() {
    return new TableFence(session.claim().spec().pipelineId(), List.of(table), session.plugins())
        .fence(session.storeId(), session.state());
  }

  @Override
  public SinkDemands demands(String asset) throws IOException {
    List<Types.NestedField> columns =
        IcebergCatalogs.on(
            Optional.of(spark), table, target -> target.current().schema().columns());
    return new IcebergCells(Types.StructType.of(columns), RequiredCells.of(table, List.of()));
  }

  @Override
  public StagedStep stage(StepMarker marker, Map<String, ScreenedRows> rows) {
    String version = marker.version();
    try {
      for (ScreenedRows own : rows.values()) {
        Dataset<Row> staged = table.mode() == WriteMode.MERGE ? lastOfEachKey(own) : own.passed();
        BranchOutput.write(table, List.of(), version, steps.stage(table.asset(), version), staged);
      }
      steps.seal(version);
    } catch (Exception e) {
      steps.discard(version);
      throw e;
    }
    return new StagedStep() {
      @Override
      public Optional<Map<String, OffsetRanges>> commit(DecidedStep step) {
        boolean applied = steps.commit(step);
        discard();
        return applied ? Optional.of(Map.of()) : Optional.empty();
      }

      @Override
      public void discard() {
        steps.discard(version);
      }
    };
  }

  /** A merge takes one row for each key: that of the highest version, and of those the last. */
  private Dataset<Row> lastOfEachKey(ScreenedRows rows) {
    Column[] keys = table.keys().stream().map(SparkColumns::named).toArray(Column[]::new);
    Column[] newestFirst =
        Stream.concat(table.versionColumn().stream(), Stream.of(ORDER))
            .map(name -> SparkColumns.named(name).desc())
            .toArray(Column[]::new);
    return rows.passedWithIds()
        .select(functions.col(ScreenedRows.ID).as(ORDER), functions.col(ScreenedRows.ROW + ".*"))
        .withColumn(
            RANK, functions.row_number().over(Window.partitionBy(keys).orderBy(newestFirst)))
        .where(functions.col(RANK).equalTo(1))
        .drop(ORDER, RANK);
  }
}
