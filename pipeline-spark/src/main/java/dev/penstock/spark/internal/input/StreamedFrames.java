package dev.penstock.spark.internal.input;

import dev.penstock.quality.internal.stream.EventTimeField;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.spark.internal.files.FileInput;
import dev.penstock.spark.internal.files.RenamingDisk;
import dev.penstock.spark.internal.files.StepFolders;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.iceberg.PinnedRows;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergAvailability;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads what a stream has written to a folder or an Iceberg table, for a batch run. */
record StreamedFrames(RunServices run, SparkSession spark, AssetLayout layout, StreamPin pin) {

  /** Empty if the folder has no files at all, and so no columns. */
  Optional<Dataset<Row>> read(Optional<UnaryOperator<DataFrameReader>> settings) {
    // The stream keeps no snapshot for each reader, so the rows are those of main as it is now.
    return layout.isInPlace()
        ? Optional.of(inInterval(table(settings.orElse(reader -> reader))))
        : folder(settings);
  }

  /** The rows whose event time, as the stream has read it, is in the run's interval. */
  private Dataset<Row> inInterval(Dataset<Row> rows) {
    if (pin.interval().isEmpty() || pin.eventTime().isEmpty()) {
      return rows;
    }
    Interval interval = pin.interval().get();
    StructField field =
        SparkColumns.find(rows.schema(), pin.eventTime().get())
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot read %s: its rows are chosen by the column %s, which the schema lacks. Add it."
                            .formatted(layout.asset(), pin.eventTime().get())));
    Column time = SparkColumns.named(field.name());
    if (field.dataType() instanceof NumericType) {
      return rows.where(between(time, interval, Instant::toEpochMilli));
    }
    // Plain comparisons let Spark and Iceberg skip files.
    return rows.where(
        switch (field.dataType().typeName()) {
          case "timestamp" -> between(time, interval, it -> it);
          case "timestamp_ntz" ->
              between(
                  time,
                  interval,
                  it ->
                      LocalDateTime.ofInstant(
                          it,
                          EventTimeField.of(
                                  layout,
                                  pin.eventTime().get(),
                                  run.columnSources(layout.asset()).contract())
                              .localZone()));
          case "date" ->
              between(
                  time,
                  interval,
                  it -> LocalDate.ofInstant(it.minusNanos(1), layout.zone()).plusDays(1));
          default ->
              between(
                  functions
                      .udf(
                          new TextTimes(
                              layout,
                              pin.eventTime().get(),
                              run.columnSources(layout.asset()).contract()),
                          DataTypes.LongType)
                      .apply(time.cast("string")),
                  interval,
                  Instant::toEpochMilli);
        });
  }

  private static Column between(Column time, Interval interval, Function<Instant, Object> bound) {
    return time.geq(bound.apply(interval.start())).and(time.lt(bound.apply(interval.end())));
  }

  /** Reads text as milliseconds since 1970, in the format that the contract gives. */
  private static final class TextTimes implements UDF1<@Nullable String, Long> {
    private record TimeColumn(AssetLayout layout, Optional<ContractText> contract) {}

    private final String json;
    private final String name;
    private transient @Nullable EventTimeField field;

    TextTimes(AssetLayout layout, String name, Optional<ContractText> contract) {
      json = JsonCodec.write(new TimeColumn(layout, contract));
      this.name = name;
    }

    @Override
    public Long call(@Nullable String text) {
      if (field == null) {
        TimeColumn column = JsonCodec.read(json, TimeColumn.class);
        field = EventTimeField.of(column.layout(), name, column.contract());
      }
      return field.millis(Collections.singletonMap(name, text));
    }
  }

  private Dataset<Row> table(UnaryOperator<DataFrameReader> settings) {
    try {
      IcebergAvailability.require(layout);
      String selector =
          IcebergCatalogs.on(
              Optional.of(spark),
              layout,
              target ->
                  Optional.ofNullable(target.current().currentSnapshot())
                      .map(it -> ".snapshot_id_" + it.snapshotId())
                      .orElse(""));
      // Spark's catalog may have cached the table from before the pinned steps.
      spark.catalog().refreshTable(IcebergCatalogs.quoted(layout.location()));
      return settings
          .apply(spark.read())
          .table(IcebergCatalogs.quoted(layout.location() + selector));
    } catch (IOException e) {
      throw PinnedRows.cannot("read", layout, e);
    }
  }

  /**
   * A stream on Spark adds a folder for each step, and one on Flink adds files of no known step.
   */
  private Optional<Dataset<Row>> folder(Optional<UnaryOperator<DataFrameReader>> settings) {
    NavigableSet<Long> steps;
    List<String> others;
    try {
      RenamingDisk output = RenamingDisk.at(layout.location(), SparkSessions.hadoop(spark));
      steps = StepFolders.shown(output);
      others = StepFolders.otherFiles(output);
    } catch (IOException e) {
      throw PinnedRows.cannot("read", layout, e);
    }
    if (steps.isEmpty()) {
      return others.isEmpty() ? Optional.empty() : Optional.of(entries(others, settings));
    }
    List<String> pinned =
        steps.stream()
            .filter(step -> step >= pin.firstStep() && step <= pin.step())
            .map(StepFolders::name)
            .toList();
    Dataset<Row> ofSteps =
        pinned.isEmpty()
            ? entries(List.of(StepFolders.name(steps.last())), settings).limit(0)
            : entries(pinned, settings);
    return Optional.of(
        others.isEmpty()
            ? ofSteps
            : ofSteps.unionByName(withTimesOf(ofSteps.schema(), entries(others, settings)), true));
  }

  /** The interval's rows in some files or folders of the output. */
  private Dataset<Row> entries(
      List<String> names, Optional<UnaryOperator<DataFrameReader>> settings) {
    List<InputAsset> places =
        names.stream()
            .<InputAsset>map(
                name ->
                    new PinnedInput(
                        AssetSlot.whole(layout.asset()),
                        Optional.of(""),
                        layout.location() + "/" + name))
            .toList();
    return inInterval(new FileInput(spark, layout.asset(), places, Map.of()).read(settings));
  }

  /**
   * JSON has its times as text, and a union would turn the steps' times into text of another form.
   */
  private static Dataset<Row> withTimesOf(StructType steps, Dataset<Row> rows) {
    Dataset<Row> typed = rows;
    for (StructField text : rows.schema().fields()) {
      Optional<DataType> time =
          SparkColumns.find(steps, text.name())
              .map(StructField::dataType)
              .filter(type -> type.typeName().matches("date|timestamp(_ntz)?"));
      if (time.isPresent() && text.dataType().equals(DataTypes.StringType)) {
        Column value = SparkColumns.named(text.name());
        Column cast = value.cast(time.get());
        typed =
            typed.withColumn(
                text.name(),
                functions
                    .when(
                        value.isNotNull().and(cast.isNull()),
                        functions.raise_error(
                            functions.lit(
                                "The column %s has text that is no %s. Give the reader a schema and its format."
                                    .formatted(text.name(), time.get().typeName()))))
                    .otherwise(cast));
      }
    }
    return typed;
  }
}
