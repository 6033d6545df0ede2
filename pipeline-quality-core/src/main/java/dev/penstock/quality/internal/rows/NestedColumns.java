package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.model.DataColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands the contents of an object or an array to the columns that are nested in it. */
final class NestedColumns {
  private final List<CellVector> fields = new ArrayList<>();
  private final List<CellVector> others = new ArrayList<>();
  private @Nullable KeyedFields names;

  void add(CellVector child) {
    (child.column().step() == DataColumn.PathStep.FIELD ? fields : others).add(child);
  }

  /** Gives each field an absent value, so that the fields of one key keep the same indexes. */
  void skip(int row) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).addAbsent(row);
    }
  }

  /** The gap of a field that cannot be told from another. A field that no object has is null. */
  Optional<ColumnGap> gap(String source) {
    return Stream.ofNullable(names)
        .flatMap(keys -> keys.gaps(source).values().stream())
        .filter(gap -> gap.kind() != ColumnGap.Kind.ABSENT)
        .findFirst();
  }

  void fill(Object container, int row, boolean lenient) {
    if (container instanceof Map<?, ?> map && !fields.isEmpty()) {
      if (names == null) {
        names =
            new KeyedFields(fields.stream().map(field -> field.column().name()).toList(), lenient);
      }
      for (int i = 0; i < fields.size(); i++) {
        fields.get(i).addNested(names.get(map, i), row);
      }
    }
    for (CellVector child : others) {
      Collection<?> values =
          container instanceof Map<?, ?> map
              ? (child.column().step() == DataColumn.PathStep.KEYS ? map.keySet() : map.values())
              : (List<?>) container;
      values.forEach(value -> child.addNested(value, row));
    }
  }
}
