package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.definition.Mode;
import dev.penstock.runtime.internal.yaml.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys of an output that say which sink it goes to, and how. */
final class TableReader {
  private TableReader() {}

  static boolean isTable(Fields output) {
    return output
        .choice("sink", List.of(OutputSpec.DEFAULT_SINK, OutputSpec.TABLE_SINK))
        .map(OutputSpec.TABLE_SINK::equals)
        .orElse(output.has("table"));
  }

  /** Empty for an output that is no table. */
  static Optional<OutputSpec.Table> read(Fields output) {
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
    if (!isTable(output)) {
      refuse(output, "needs 'sink: jdbc'", "table", "connection");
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
        "null_values",
        "retain",
        "register_table");
    return Optional.of(
        new OutputSpec.Table(
            SpecReader.required(output, "connection", Values::name),
            incremental ? Mode.valueOf(mode.toUpperCase(Locale.ROOT)) : Mode.REPLACE,
            keys));
  }

  /** Outputs are published together, which only one transaction or the store's own can do. */
  static void requireAtomic(Fields root, List<OutputSpec> outputs) {
    if (outputs.stream()
            .map(output -> output.table().map(OutputSpec.Table::connection))
            .distinct()
            .count()
        > 1) {
      root.problem(
          "outputs",
          "these outputs cannot be published atomically; make them all folders, or all tables on one connection, or split the pipeline");
    }
  }

  private static void checkPartitions(Fields output, String mode) {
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

  private static void refuse(Fields output, String why, String... keys) {
    Stream.of(keys).filter(output::has).forEach(key -> output.problem(key, "'" + key + "' " + why));
  }
}
