package dev.penstock.spark.internal.stream.sink;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.spark.internal.stream.screen.SinkDemands;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets aside the rows that have a null where a table allows none. A column that the rows lack
 * altogether is the fault of the code, which the write reports.
 *
 * @param columns in lower case, since Spark matches columns in any case
 */
record RequiredCells(Set<String> columns) implements SinkDemands {
  /** A merge needs its keys and its version too. */
  static SinkDemands of(AssetLayout table, List<String> required) {
    Set<String> columns =
        Stream.of(required, table.keys(), table.versionColumn().stream().toList())
            .flatMap(List::stream)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    return columns.isEmpty() ? SinkDemands.NONE : new RequiredCells(columns);
  }

  @Override
  public RowTest open() {
    return row -> {
      for (String name : row.keySet()) {
        if (row.get(name) == null && columns.contains(name.toLowerCase(Locale.ROOT))) {
          return "the table allows no null in " + name;
        }
      }
      return null;
    };
  }
}
