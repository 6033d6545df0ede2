package dev.penstock.spark.internal.input;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.internal.check.ContractText;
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

  private final ContractTable table;

  private ContractColumns(ContractTable table) {
    this.table = table;
  }

  static Optional<StructType> of(ContractText contract, String asset) {
    return OdcsLoader.load(contract)
        .tableFor(BackfillIsolation.declared(asset))
        .map(table -> new ContractColumns(table).struct(table.topColumns()));
  }

  private StructType struct(List<DataColumn> columns) {
    return new StructType(
        columns.stream()
            .map(column -> DataTypes.createStructField(column.name(), type(column), true))
            .toArray(StructField[]::new));
  }

  private DataType type(DataColumn column) {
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
      case ARRAY -> DataTypes.createArrayType(typeBelow(column, DataColumn.PathStep.ITEMS));
      case OBJECT ->
          below(column, DataColumn.PathStep.FIELD).isEmpty()
              ? DataTypes.createMapType(
                  typeBelow(column, DataColumn.PathStep.KEYS),
                  typeBelow(column, DataColumn.PathStep.VALUES))
              : struct(below(column, DataColumn.PathStep.FIELD));
    };
  }

  private DataType typeBelow(DataColumn parent, DataColumn.PathStep step) {
    return below(parent, step).stream().findFirst().map(this::type).orElse(DataTypes.StringType);
  }

  private List<DataColumn> below(DataColumn parent, DataColumn.PathStep step) {
    return table.columns().stream()
        .filter(column -> column.step() == step && column.parent().equals(Optional.of(parent)))
        .toList();
  }
}
