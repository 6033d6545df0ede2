package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.value.BeanProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds which of a contract's columns a row's class lacks. A plain map lacks none. It is for one
 * thread.
 */
final class RowGaps {
  private final List<String> wanted;
  private final Map<Object, Map<String, ColumnGap>> known = new HashMap<>();
  private Class<?> lastType = Void.class;
  private Map<String, ColumnGap> last = Map.of();

  RowGaps(Stream<? extends DataMetric> metrics) {
    wanted =
        metrics
            .flatMap(it -> it.columns().stream())
            .map(it -> it.root().name())
            .distinct()
            .toList();
  }

  Map<String, ColumnGap> of(Object row) {
    if (row.getClass() == lastType) {
      return last;
    }
    if (row instanceof Map || wanted.isEmpty()) {
      return row instanceof DeclaredRow declared
          ? known.computeIfAbsent(declared.columns(), any -> among(declared.columns()))
          : Map.of();
    }
    Class<?> type = row.getClass();
    last =
        known.computeIfAbsent(
            type,
            any ->
                among(
                    new DeclaredRow.DeclaredColumns(
                        "the class " + type.getSimpleName(), new BeanProperties(type).names())));
    lastType = type;
    return last;
  }

  private Map<String, ColumnGap> among(DeclaredRow.DeclaredColumns columns) {
    return new HeaderIndex(columns.source(), columns.names(), wanted, true).gaps();
  }
}
