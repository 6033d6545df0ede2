package dev.penstock.spark.internal;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.internal.check.Contract;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns that a contract describes, with Spark's types. */
final class ContractColumns {
  /** The physical types of numbers that Spark spells in the same way. */
  private static final Pattern SPARK_NUMBER =
      Pattern.compile(
          "(tiny|small|big)?int|integer|long|float|double|(decimal|numeric)\\(([12]?\\d|3[0-8]), ?\\d\\d?\\)");

  private final Table table;

  private ContractColumns(Table table) {
    this.table = table;
  }

  static Optional<StructType> of(Contract contract, String asset) {
    return OdcsLoader.load(contract)
        .tableFor(BackfillIsolation.declared(asset))
        .map(table -> new ContractColumns(table).struct(table.topColumns()));
  }

  private StructType struct(List<Column> columns) {
    return new StructType(
        columns.stream()
            .map(column -> DataTypes.createStructField(column.name(), type(column), true))
            .toArray(StructField[]::new));
  }

  private DataType type(Column column) {
    String physical = table.physicalTypes().getOrDefault(column, "").toLowerCase(Locale.ROOT);
    if (column.type().isNumeric() && SPARK_NUMBER.matcher(physical).matches()) {
      return DataType.fromDDL(physical);
    }
    return switch (column.type()) {
      case INTEGER -> DataTypes.LongType;
      case NUMBER -> DataTypes.DoubleType;
      case BOOLEAN -> DataTypes.BooleanType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case ANY, STRING, TIME -> DataTypes.StringType;
      case ARRAY -> DataTypes.createArrayType(typeBelow(column, Column.Step.ITEMS));
      case OBJECT ->
          below(column, Column.Step.FIELD).isEmpty()
              ? DataTypes.createMapType(
                  typeBelow(column, Column.Step.KEYS), typeBelow(column, Column.Step.VALUES))
              : struct(below(column, Column.Step.FIELD));
    };
  }

  private DataType typeBelow(Column parent, Column.Step step) {
    return below(parent, step).stream().findFirst().map(this::type).orElse(DataTypes.StringType);
  }

  private List<Column> below(Column parent, Column.Step step) {
    return table.columns().stream()
        .filter(column -> column.step() == step && column.parent().equals(Optional.of(parent)))
        .toList();
  }
}
