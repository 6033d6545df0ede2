package dev.penstock.spark.internal.input;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.spark.internal.files.FileInput;
import dev.penstock.spark.internal.frame.PinnedPartitions;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.sink.iceberg.PinnedRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Reads a run's input as a frame: from files, an Iceberg table or the session's catalog. */
public final class SparkInputs {
  private SparkInputs() {}

  /** The {@code settings} are empty if the caller has none. */
  public static Dataset<Row> read(
      RunServices run,
      SparkSession spark,
      String asset,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    List<InputAsset> pins = run.input(asset);
    InputSpec input =
        run.spec().inputs().stream()
            .filter(it -> it.asset().equals(asset))
            .findFirst()
            .orElseThrow();
    Optional<StreamPin> streamed =
        ((DefaultRunContext) run.context())
            .pins().stream()
                .filter(it -> it.asset().equals(asset))
                .findFirst()
                .flatMap(PinnedInput::stream);
    if (input.topic().isPresent()
        || streamed.isPresent()
        || (run.spec().isStream()
            && run.layoutOf(asset).filter(AssetLayout::isStreamed).isPresent())) {
      return readFromStream(run, spark, input, streamed, settings);
    }
    return pins.isEmpty()
        ? spark.createDataFrame(List.<Row>of(), columns(run, spark, asset, settings))
        : read(run, spark, asset, pins, settings);
  }

  /** Reads a topic, or what a stream has written. */
  private static Dataset<Row> readFromStream(
      RunServices run,
      SparkSession spark,
      InputSpec input,
      Optional<StreamPin> pinned,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    String asset = input.asset();
    Optional<AssetLayout> layout =
        input.topic().isPresent() ? Optional.empty() : run.layoutOf(asset);
    if (layout.filter(known -> !known.isTopic()).isPresent()) {
      if (layout.get().connection().isPresent()) {
        throw postgresTable(asset);
      }
      // A stream that looks rows up in another's output pins nothing, and gets all that is there.
      StreamPin pin =
          pinned.orElseGet(
              () ->
                  new StreamPin(
                      Optional.empty(),
                      Optional.empty(),
                      Optional.empty(),
                      0,
                      Long.MAX_VALUE,
                      Optional.empty(),
                      List.of()));
      return new StreamedFrames(run, spark, layout.get(), pin)
          .read(settings)
          .orElseGet(
              () ->
                  spark.createDataFrame(
                      List.<Row>of(), declaredColumns(run, spark, asset, settings)));
    }
    if (run.spec().isStream()) {
      throw PipelineException.invalid(
          "Cannot read %s with SparkAssets: it is a topic, and this is a stream. Use SparkStream.read."
              .formatted(asset));
    }
    KafkaJars.require("read " + asset);
    StructType schema = declaredColumns(run, spark, asset, settings);
    if (schema.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot read the topic of %s: no contract describes its columns. Pass reader -> reader.schema(...)."
              .formatted(asset));
    }
    TopicFrames frames = new TopicFrames(run, spark, input, schema);
    return layout.isPresent() ? frames.pinned(layout.get(), pinned.orElseThrow()) : frames.unread();
  }

  /** The columns that the caller's settings give, or else the contract. There may be none. */
  private static StructType declaredColumns(
      RunServices run,
      SparkSession spark,
      String asset,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    return declaredColumns(spark, asset, run.columnSources(asset), settings);
  }

  private static StructType declaredColumns(
      SparkSession spark,
      String asset,
      PublicationStore.ColumnSources sources,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    DataFrameReader reader = settings.orElse(unchanged -> unchanged).apply(spark.read());
    StructType given = reader.json(spark.emptyDataset(Encoders.STRING())).schema();
    return given.isEmpty()
        ? sources.contract().flatMap(text -> ContractColumns.of(text, asset)).orElse(given)
        : given;
  }

  private static PipelineException postgresTable(String asset) {
    return PipelineException.invalid(
        "Cannot read %s with SparkAssets: it is a PostgreSQL table. Give spark.read().jdbc its URL, and the name in run.input(asset)."
            .formatted(asset));
  }

  /**
   * The schema of an input with no pinned partition: its newest version's, or else its contract's.
   */
  private static StructType columns(
      RunServices run,
      SparkSession spark,
      String asset,
      Optional<UnaryOperator<DataFrameReader>> settings) {
    PublicationStore.ColumnSources sources = run.columnSources(asset);
    if (sources.newest().isPresent()
        && run.layoutOf(asset).filter(AssetLayout::isStreamed).isEmpty()) {
      PinnedInput newest = sources.newest().get();
      String place = ((DefaultRunContext) run.context()).references().resolve(newest.storageRef());
      PinnedInput resolved = new PinnedInput(newest.slot(), newest.version(), place);
      StructType found = read(run, spark, asset, List.of(resolved), settings).schema();
      // An empty file tells nothing but the partition's column.
      if (found.length() > (newest.partition().isPresent() ? 1 : 0)) {
        return found;
      }
    }
    StructType own = declaredColumns(spark, asset, sources, settings);
    boolean hourly = sources.grain().equals(Optional.of(Grain.HOUR));
    return sources
        .partitionKey()
        .filter(key -> !own.isEmpty() && SparkColumns.find(own, key).isEmpty())
        .map(key -> own.add(key, hourly ? DataTypes.StringType : DataTypes.DateType))
        .orElse(own);
  }

  private static Dataset<Row> read(
      RunServices run,
      SparkSession spark,
      String asset,
      List<InputAsset> pins,
      Optional<UnaryOperator<DataFrameReader>> own) {
    UnaryOperator<DataFrameReader> settings = own.orElse(reader -> reader);
    Optional<AssetLayout> layout = pins.get(0).version().flatMap(pinned -> run.layoutOf(asset));
    if (layout.filter(known -> known.sink().equals(BuiltInSinks.iceberg().name())).isPresent()) {
      return new PinnedRows(layout.get(), pins).read(spark, settings);
    }
    if (layout.filter(known -> known.isInPlace() && known.customSink().isPresent()).isPresent()) {
      throw PipelineException.invalid(
          "Cannot read %s with SparkAssets: it does not know the sink %s. Read the name in run.input(asset) yourself."
              .formatted(asset, layout.get().sink()));
    }
    if (layout.filter(AssetLayout::isInPlace).isPresent()) {
      throw postgresTable(asset);
    }
    // A job that reports what it wrote may name another place for each partition.
    List<String> shared =
        pins.get(0).version().isPresent() && pins.get(0).partition().isPresent()
            ? run.sharedLocations(asset)
            : List.of();
    List<InputAsset> files = new ArrayList<>();
    Map<String, List<InputAsset>> datasets = new LinkedHashMap<>();
    for (InputAsset pin : pins) {
      String where = pin.storageRef();
      if (isPath(where) && !shared.contains(where)) {
        files.add(pin);
      } else {
        datasets.computeIfAbsent(where, dataset -> new ArrayList<>()).add(pin);
      }
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    if (!files.isEmpty()) {
      frames.add(new FileInput(spark, asset, files, readings(run, files)).read(own));
    }
    datasets.forEach(
        (where, some) ->
            frames.add(
                PinnedPartitions.of(
                    isPath(where)
                        ? FileInput.whole(spark, asset, where)
                            .read(reader -> settings.apply(reader.option("mergeSchema", true)))
                        : settings.apply(spark.read()).table(where),
                    some)));
    return frames.stream().reduce((a, b) -> a.unionByName(b, true)).orElseThrow();
  }

  private static Map<String, TextFileFormat> readings(RunServices run, List<InputAsset> pins) {
    // The places are left out, since references to secrets have been resolved in them.
    List<PinnedInput> versions =
        pins.stream()
            .filter(pin -> pin.version().isPresent())
            .map(pin -> new PinnedInput(AssetSlot.of(pin), pin.version(), ""))
            .toList();
    return versions.isEmpty() ? Map.of() : run.readings(versions);
  }

  private static boolean isPath(String location) {
    return location.startsWith("/") || LocationSyntax.isUri(location);
  }
}
