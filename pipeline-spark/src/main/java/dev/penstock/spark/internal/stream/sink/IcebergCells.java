package dev.penstock.spark.internal.stream.sink;

import dev.penstock.spark.internal.stream.screen.SinkDemands;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Sets aside the rows that an Iceberg table's types have no room for, at any depth. A column or a
 * type that is wrong for all rows is the fault of the code, which the write reports.
 *
 * @param required what a merge demands of its keys and its version
 */
record IcebergCells(Types.StructType table, SinkDemands required) implements SinkDemands {
  @Override
  public RowTest open() {
    RowTest nulls = required.open();
    return row -> {
      String objection = nulls.objection(row);
      return objection != null ? objection : fields(row, table, "");
    };
  }

  private static @Nullable String fields(Map<?, ?> cells, Types.StructType type, String prefix) {
    for (Object name : cells.keySet()) {
      Types.NestedField field = type.caseInsensitiveField(name.toString());
      String objection = field == null ? null : cell(cells.get(name), field, prefix);
      if (objection != null) {
        return objection;
      }
    }
    return null;
  }

  private static @Nullable String cell(
      @Nullable Object value, Types.NestedField field, String prefix) {
    Type type = field.type();
    if (value == null) {
      return field.isRequired() ? "the table allows no null in " + prefix + field.name() : null;
    }
    if (!type.isNestedType()) {
      return fits(value, type)
          ? null
          : "the value of %s%s does not fit the table's type %s"
              .formatted(prefix, field.name(), type);
    }
    String path = prefix + field.name() + ".";
    List<Types.NestedField> parts = type.asNestedType().fields();
    if (type.isListType() && value instanceof List<?> items) {
      return first(items, parts.get(0), path);
    }
    if (type.isMapType() && value instanceof Map<?, ?> entries) {
      String objection = first(entries.keySet(), parts.get(0), path);
      return objection != null ? objection : first(entries.values(), parts.get(1), path);
    }
    return value instanceof Map<?, ?> cells && type.isStructType()
        ? fields(cells, type.asStructType(), path)
        : null;
  }

  private static @Nullable String first(
      Collection<?> values, Types.NestedField field, String prefix) {
    for (Object value : values) {
      String objection = cell(value, field, prefix);
      if (objection != null) {
        return objection;
      }
    }
    return null;
  }

  private static boolean fits(Object value, Type type) {
    try {
      if (type instanceof Types.IntegerType) {
        return value instanceof Integer || number(value).toBigInteger().bitLength() < Integer.SIZE;
      }
      if (type instanceof Types.LongType) {
        return value instanceof Long || number(value).toBigInteger().bitLength() < Long.SIZE;
      }
      if (type instanceof Types.DecimalType decimal) {
        return number(value).setScale(decimal.scale(), RoundingMode.HALF_UP).precision()
            <= decimal.precision();
      }
      if (type instanceof Types.UUIDType) {
        UUID unused = UUID.fromString(value.toString());
      }
      return !(type instanceof Types.FixedType fixed
          && value instanceof byte[] bytes
          && bytes.length != fixed.length());
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The keys of a map come as text. A value that is no number is left to the write. */
  private static BigDecimal number(Object value) {
    return value instanceof Number || (value instanceof String text && text.matches("-?\\d{1,38}"))
        ? new BigDecimal(value.toString())
        : BigDecimal.ZERO;
  }
}
