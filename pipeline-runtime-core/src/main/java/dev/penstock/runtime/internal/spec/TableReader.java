package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys of an output that say which sink it goes to, and how. */
final class TableReader {
  private TableReader() {}

  static String sink(YamlFields output) {
    return output
        .choice(
            "sink",
            List.of(OutputSpec.DEFAULT_SINK, OutputSpec.TABLE_SINK, OutputSpec.ICEBERG_SINK))
        .orElse(output.has("table") ? OutputSpec.TABLE_SINK : OutputSpec.DEFAULT_SINK);
  }

  /** Empty for an output that is no table. */
  static Optional<OutputSpec.TableSpec> read(YamlFields output) {
    String mode =
        output
            .choice("mode", List.of("replace_partition", "replace", "append", "merge"))
            .orElse("");
    boolean incremental = mode.equals("append") || mode.equals("merge");
    checkPartitions(output, mode);
    List<String> keys = output.texts("keys");
    if (mode.equals("merge") && keys.isEmpty()) {
      output.problem("mode", "mode 'merge' needs 'keys', the columns that identify a row");
    } else if (!mode.equals("merge") && output.has("keys")) {
      output.problem("keys", "'keys' needs 'mode: merge'");
    }
    checkMerge(output, mode, keys);
    String sink = sink(output);
    if (sink.equals(OutputSpec.DEFAULT_SINK)) {
      refuse(output, "needs 'sink: jdbc'", "table", "connection", "staging_role");
      if (incremental) {
        output.problem("mode", "mode '" + mode + "' needs a table: add 'table' and 'connection'");
      }
      return Optional.empty();
    }
    refuse(
        output,
        "is for files, not for a table; remove it",
        "location",
        "format",
        "encoding",
        "null_values",
        "register_table");
    boolean iceberg = sink.equals(OutputSpec.ICEBERG_SINK);
    if (iceberg) {
      checkIceberg(output);
    }
    return Optional.of(
        new OutputSpec.TableSpec(
            iceberg ? "" : connection(output),
            incremental ? WriteMode.valueOf(mode.toUpperCase(Locale.ROOT)) : WriteMode.REPLACE,
            keys,
            Optional.of(output.texts("columns")).filter(named -> !named.isEmpty()),
            output.text("version_column"),
            output.text("staging_role")));
  }

  /** Outputs are published together, which only one transaction or the store's own can do. */
  static void requireAtomic(YamlFields root, List<OutputSpec> outputs) {
    if (outputs.size() > 1
        && outputs.stream().map(OutputSpec::sink).anyMatch(OutputSpec.ICEBERG_SINK::equals)) {
      root.problem(
          "outputs",
          "an Iceberg table cannot be published atomically with another output; give it a pipeline of its own");
    } else if (outputs.stream().map(OutputSpec::connection).distinct().count() > 1) {
      root.problem(
          "outputs",
          "these outputs cannot be published atomically; make them all folders, or all tables on one connection, or split the pipeline");
    }
  }

  private static String connection(YamlFields output) {
    refuse(output, "is for files, not for a table; remove it", "retain");
    return SpecReader.required(output, "connection", ValueParsers::name);
  }

  private static void checkIceberg(YamlFields output) {
    refuse(output, "is for 'sink: jdbc'; remove it", "staging_role");
    refuse(
        output,
        "is for 'sink: jdbc'; an Iceberg table's name starts with its catalog",
        "connection");
    if (output
        .text("table")
        .filter(name -> !name.contains("${") && !name.matches(OutputSpec.ICEBERG_NAME))
        .isPresent()) {
      output.problem(
          "table", "an Iceberg 'table' is written catalog.database.name, such as lake.gold.orders");
    }
  }

  private static void checkMerge(YamlFields output, String mode, List<String> keys) {
    List<String> columns = output.texts("columns");
    Optional<String> version = output.text("version_column");
    if (!mode.equals("merge")) {
      refuse(output, "needs 'mode: merge'", "columns", "version_column");
      return;
    }
    if (version.filter(name -> name.isBlank() || isAmong(keys, name)).isPresent()) {
      output.problem(
          "version_column", "'version_column' must name a column that is not one of 'keys'");
    }
    if (output.has("columns")) {
      Stream.concat(keys.stream(), version.stream())
          .filter(name -> !isAmong(columns, name))
          .forEach(
              name ->
                  output.problem(
                      "columns", "'columns' must list '" + name + "', since the merge goes by it"));
    }
  }

  /** A table may fold the case of names, so only its sink can tell two spellings apart. */
  private static boolean isAmong(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private static void checkPartitions(YamlFields output, String mode) {
    boolean partitioned = output.has("partition_key");
    if (mode.equals("replace_partition") && !partitioned) {
      output.problem("mode", "mode 'replace_partition' needs a 'partition_key'");
    }
    if (!mode.isEmpty() && !mode.equals("replace_partition") && partitioned) {
      output.problem(
          "mode", "mode '" + mode + "' is for a whole asset; remove it or 'partition_key'");
    }
    if (output.has("partitions") && !partitioned) {
      output.problem("partitions", "'partitions' needs a 'partition_key'");
    }
  }

  private static void refuse(YamlFields output, String why, String... keys) {
    Stream.of(keys).filter(output::has).forEach(key -> output.problem(key, "'" + key + "' " + why));
  }
}
