package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The columns by which a merge matches and orders rows, by their field ids, which outlive a rename.
 *
 * @param staged those that it changes in a row that the table has
 * @param isGuessed whether {@code staged} names all columns only because nothing said otherwise
 */
public record MergeColumns(
    List<Integer> keys, Optional<Integer> version, List<Integer> staged, boolean isGuessed) {
  /** The merge's columns as the definition has them. */
  public static MergeColumns of(IcebergTarget target, Schema table) throws SinkException {
    List<Integer> keys = new ArrayList<>();
    for (String key : target.destination().keys()) {
      Types.NestedField column = IcebergTarget.column(table, key);
      Type type = column.type();
      if (!type.isPrimitiveType()
          || type instanceof Types.FloatType
          || type instanceof Types.DoubleType) {
        throw IcebergFailures.unfit(
            "its key "
                + key
                + " is nested or floating-point, which Iceberg cannot match. Use other keys");
      }
      keys.add(column.fieldId());
    }
    Optional<Integer> version = Optional.empty();
    if (target.destination().versionColumn().isPresent()) {
      version = Optional.of(version(table, target.destination().versionColumn().get()));
    }
    MergeColumns all =
        new MergeColumns(
            keys, version, table.columns().stream().map(Types.NestedField::fieldId).toList(), true);
    return target.destination().columns().isEmpty()
        ? all
        : all.staging(table, target.destination().columns().get());
  }

  /** A copy that changes only the named columns. */
  public MergeColumns staging(Schema table, Collection<String> names) throws SinkException {
    List<Integer> ids = new ArrayList<>(identifying());
    for (String name : names) {
      ids.add(IcebergTarget.column(table, name).fieldId());
    }
    return new MergeColumns(keys, version, ids.stream().distinct().toList(), false);
  }

  /** The schema of the keys and the version, which are all that a deletion has. */
  public Schema identifying(Schema table) throws SinkException {
    if (identifying().stream().anyMatch(id -> table.findField(id) == null)) {
      throw IcebergFailures.unfit(
          "a key or its version_column was dropped after the rows were staged. Launch it again");
    }
    return TypeUtil.select(table, Set.copyOf(identifying()));
  }

  /** Whether a staged row takes the place of the table's, whatever that one holds. */
  boolean replacesRows(Schema table) {
    return version.isEmpty()
        && table.columns().stream().allMatch(column -> staged.contains(column.fieldId()));
  }

  private List<Integer> identifying() {
    return Stream.concat(keys.stream(), version.stream()).distinct().toList();
  }

  private static int version(Schema table, String name) throws SinkException {
    Types.NestedField column = IcebergTarget.column(table, name);
    return switch (column.type().typeId()) {
      case INTEGER,
          LONG,
          FLOAT,
          DOUBLE,
          DECIMAL,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMP_NANO,
          STRING,
          BINARY,
          FIXED ->
          column.fieldId();
      default ->
          throw IcebergFailures.unfit(
              "its version_column "
                  + name
                  + " has no order. Use a number, a date, a timestamp or a string");
    };
  }
}
