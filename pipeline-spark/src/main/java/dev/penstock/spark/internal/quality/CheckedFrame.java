package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.sql.EngineDialect;
import dev.penstock.quality.internal.sql.SqlColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The rows of several parts of one schema. Columns are named by position, so that no name in the
 * data, and no setting of the session, can change what generated SQL means.
 */
final class CheckedFrame {
  /** The column with the index of a row's part. */
  static final String PART = "part";

  private final List<Dataset<Row>> parts;
  private final StructField[] fields;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<String, ColumnGap> gaps;

  /** Messages call these rows by the name in {@code source}. */
  CheckedFrame(String source, List<Dataset<Row>> parts, List<DataColumn> columns) {
    StructType schema = parts.get(0).schema();
    fields = schema.fields();
    String[] names =
        IntStream.range(0, fields.length).mapToObj(CheckedFrame::name).toArray(String[]::new);
    this.parts = parts.stream().map(part -> part.toDF(names)).toList();
    List<String> wanted = columns.stream().map(column -> column.root().name()).distinct().toList();
    HeaderIndex header = new HeaderIndex(source, List.of(schema.fieldNames()), wanted, false);
    gaps = header.gaps();
    IntStream.range(0, wanted.size())
        .forEach(i -> positions.put(wanted.get(i), header.position(i)));
  }

  static String name(int position) {
    return "c" + position;
  }

  static boolean isFlat(DataMetric metric) {
    return metric.columns().stream().allMatch(column -> column.parent().isEmpty());
  }

  /** Unites frames by halves, which keeps the plan shallow and quick to analyse. */
  static Dataset<Row> union(List<Dataset<Row>> frames) {
    int half = frames.size() / 2;
    return half == 0
        ? frames.get(0)
        : union(frames.subList(0, half)).union(union(frames.subList(half, frames.size())));
  }

  SparkSession spark() {
    return parts.get(0).sparkSession();
  }

  List<Dataset<Row>> parts() {
    return parts;
  }

  /** Every part's rows, with {@link #PART} as their last column. */
  Dataset<Row> rows() {
    return union(
        IntStream.range(0, parts.size())
            .mapToObj(i -> parts.get(i).selectExpr("*", i + " AS " + PART))
            .toList());
  }

  /** Every part's rows, as the data names their columns. */
  Dataset<Row> original() {
    return union(parts).toDF(Stream.of(fields).map(StructField::name).toArray(String[]::new));
  }

  List<StructField> fields() {
    return List.of(fields);
  }

  Optional<ColumnGap> gap(List<DataColumn> columns) {
    return ColumnGap.among(gaps, columns);
  }

  /** The position of a contract's column in the data; -1 if the data lacks it. */
  int position(String name) {
    return positions.getOrDefault(name, -1);
  }

  /** Describes a top-level column that the data has, for generating SQL. */
  SqlColumn sql(DataColumn column) {
    int position = position(column.name());
    DataType type = fields[position].dataType();
    return type instanceof DecimalType decimal
        ? new SqlColumn(
            EngineDialect.SPARK,
            /* sql= */ name(position),
            SqlColumn.Kind.DECIMAL,
            /* typeName= */ type.sql(),
            decimal.precision(),
            decimal.scale())
        : new SqlColumn(EngineDialect.SPARK, name(position), kind(type), type.typeName(), 0, 0);
  }

  static SqlColumn.Kind kind(DataType type) {
    // A string with a collation of its own has a longer name.
    return switch (type.typeName()) {
      case "string" -> SqlColumn.Kind.TEXT;
      case "byte", "short", "integer", "long" -> SqlColumn.Kind.INTEGER;
      case "double" -> SqlColumn.Kind.DOUBLE;
      case "float" -> SqlColumn.Kind.FLOAT;
      case "boolean" -> SqlColumn.Kind.BOOLEAN;
      case "date" -> SqlColumn.Kind.DATE;
      case "timestamp" -> SqlColumn.Kind.TIMESTAMPTZ;
      case "timestamp_ntz" -> SqlColumn.Kind.TIMESTAMP;
      default -> type instanceof DecimalType ? SqlColumn.Kind.DECIMAL : SqlColumn.Kind.OTHER;
    };
  }
}
