package dev.penstock.spark.internal.sink.iceberg.merge;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;

/** Extracts some columns from rows of one schema, as values that can be compared. */
final class RowKey {
  /**
   * The most values that go into an IN filter. Iceberg does not skip files by their bounds for a
   * longer list.
   */
  private static final int LONGEST_LIST = 200;

  private final Schema schema;
  private final List<Integer> fieldIds;
  private final List<Accessor<StructLike>> accessors;
  private final InternalRecordWrapper wrapper;

  RowKey(Schema schema, List<Integer> fieldIds) {
    this.schema = schema;
    this.fieldIds = fieldIds;
    accessors = fieldIds.stream().map(schema::accessorForField).toList();
    wrapper = new InternalRecordWrapper(schema.asStruct());
  }

  /** The values as Iceberg stores them, among which there may be nulls. */
  List<Object> of(Record row) {
    wrapper.wrap(row);
    Object[] values = new Object[accessors.size()];
    Arrays.setAll(values, i -> accessors.get(i).get(wrapper));
    return Arrays.asList(values);
  }

  /** The positions in a row of the columns that hold the key, which may be structs around it. */
  List<Integer> indexes() {
    return IntStream.range(0, schema.columns().size())
        .filter(
            i ->
                fieldIds.stream()
                    .anyMatch(id -> new Schema(schema.columns().get(i)).findField(id) != null))
        .boxed()
        .toList();
  }

  /**
   * A filter that matches all rows with these keys, and perhaps others. Iceberg skips files by it.
   */
  Expression around(Collection<List<Object>> keys) {
    if (keys.isEmpty()) {
      return Expressions.alwaysFalse();
    }
    Expression all = Expressions.alwaysTrue();
    for (int i = 0; i < fieldIds.size(); i++) {
      int at = i;
      Set<Object> values = keys.stream().map(key -> key.get(at)).collect(Collectors.toSet());
      all = Expressions.and(all, around(fieldIds.get(i), values));
    }
    return all;
  }

  private Expression around(int fieldId, Set<Object> values) {
    Type type = schema.findType(fieldId);
    String name = schema.findColumnName(fieldId);
    boolean hasPlainBounds =
        switch (type.typeId()) {
          case INTEGER, LONG, DATE, TIMESTAMP, STRING, DECIMAL -> true;
          default -> false;
        };
    if (!hasPlainBounds || values.contains(null)) {
      return Expressions.alwaysTrue();
    }
    if (values.size() <= LONGEST_LIST) {
      return Expressions.in(name, values);
    }
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    return Expressions.and(
        Expressions.greaterThanOrEqual(name, Collections.min(values, order)),
        Expressions.lessThanOrEqual(name, Collections.max(values, order)));
  }
}
