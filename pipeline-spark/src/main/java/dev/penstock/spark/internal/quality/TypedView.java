package dev.penstock.spark.internal.quality;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.sql.SqlColumn;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ValueReader;
import dev.penstock.spark.internal.frame.SparkColumns;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Gives SQL rules the contract's types for columns that are held as text. */
final class TypedView {
  private static final int MAX_DIGITS = 38;

  /** Spark rounds an average or a quotient a few places after those of its operands. */
  private static final int USUAL_SCALE = 6;

  private final List<String> unreadable = new ArrayList<>();
  private final String selectList;

  /**
   * Registers its functions with the session. If numbers are held as text, it reads them once to
   * choose their types.
   */
  TypedView(SparkSession session, CheckedFrame frame, ContractTable table) {
    List<StructField> fields = frame.fields();
    String[] values =
        IntStream.range(0, fields.size()).mapToObj(CheckedFrame::name).toArray(String[]::new);
    List<DataColumn> texts =
        table.topColumns().stream()
            .filter(it -> frame.position(it.name()) >= 0)
            .filter(it -> frame.sql(it).kind() == SqlColumn.Kind.TEXT)
            .toList();
    List<DataColumn> numbers = texts.stream().filter(it -> it.type().isNumeric()).toList();
    int[] digits = digits(frame, numbers);
    for (DataColumn column : texts) {
      String typed =
          switch (column.type()) {
            case INTEGER, NUMBER -> {
              int first = 2 * numbers.indexOf(column);
              yield decimal(column, digits[first], digits[first + 1]);
            }
            case BOOLEAN -> "%s = '1'";
            case DATE -> "date_from_unix_date(CAST(%s AS INT))";
            case TIMESTAMP -> "timestamp_micros(CAST(%s AS BIGINT))";
            default -> null;
          };
      if (typed != null) {
        int position = frame.position(column.name());
        TextCellReader reader = new TextCellReader(column);
        String function = "penstock_read_" + position;
        session
            .udf()
            .register(function, (UDF1<String, String>) reader::spell, DataTypes.StringType);
        values[position] = typed.formatted(function + "(" + CheckedFrame.name(position) + ")");
      }
    }
    selectList =
        IntStream.range(0, values.length)
            .mapToObj(i -> values[i] + " AS " + SparkColumns.quoted(fields.get(i).name()))
            .collect(joining(", "));
  }

  /** The columns of a frame's part, under the names that the data gives them. */
  String selectList() {
    return selectList;
  }

  /** The columns that fail a query which reads them. */
  List<String> unreadable() {
    return unreadable;
  }

  /** For each column, the most digits before the point and then the most after it. */
  private static int[] digits(CheckedFrame frame, List<DataColumn> numbers) {
    if (numbers.isEmpty()) {
      return new int[0];
    }
    Column[] maxima =
        numbers.stream()
            .flatMap(
                column -> {
                  TextCellReader reader = new TextCellReader(column);
                  return Stream.<UDF1<String, Integer>>of(reader::wholeDigits, reader::scale)
                      .map(count -> functions.udf(count, DataTypes.IntegerType))
                      .map(count -> count.apply(functions.expr(frame.sql(column).sql())));
                })
            .map(functions::max)
            .toArray(Column[]::new);
    Row row = frame.rows().select(maxima).first();
    return IntStream.range(0, row.size()).map(i -> row.isNullAt(i) ? 0 : row.getInt(i)).toArray();
  }

  private String decimal(DataColumn column, int whole, int places) {
    if (whole + places > MAX_DIGITS) {
      unreadable.add(column.name());
      return "CAST(raise_error('no exact type') AS DOUBLE)";
    }
    int scale = Math.min(Math.max(places, USUAL_SCALE), MAX_DIGITS - whole);
    return "CAST(%s AS DECIMAL(" + (whole + scale) + ", " + scale + "))";
  }

  /** Reads the cells of one column on an executor. */
  private static final class TextCellReader implements Serializable {
    private final byte[] packed;
    private final LogicalType type;
    private transient @Nullable ValueReader reader;

    TextCellReader(DataColumn column) {
      packed = RecordSerializer.pack(column);
      type = column.type();
    }

    /** The digits before the point; for a number that is not finite, more than any decimal has. */
    int wholeDigits(@Nullable String cell) {
      ParsedValue value = read(cell);
      if (value instanceof ParsedValue.ExactValue exact) {
        BigDecimal number = exact.number().stripTrailingZeros();
        return Math.max(0, number.precision() - number.scale());
      }
      return value == ParsedValue.SpecialValue.MALFORMED ? 0 : MAX_DIGITS + 1;
    }

    int scale(@Nullable String cell) {
      return read(cell) instanceof ParsedValue.ExactValue exact
          ? Math.max(0, exact.number().stripTrailingZeros().scale())
          : 0;
    }

    /**
     * Spells a cell's {@link ParsedValue.ExactValue} number, or gives null for a cell of another
     * type.
     */
    @Nullable String spell(@Nullable String cell) {
      if (!(read(cell) instanceof ParsedValue.ExactValue exact)) {
        return null;
      }
      BigDecimal number = exact.number();
      return (type.isNumeric()
              ? number.stripTrailingZeros()
              : number.setScale(0, RoundingMode.FLOOR))
          .toPlainString();
    }

    private ParsedValue read(@Nullable String cell) {
      if (reader == null) {
        reader = new ValueReader(type, RecordSerializer.<DataColumn>unpack(packed).spelling());
      }
      return cell == null ? ParsedValue.SpecialValue.MALFORMED : reader.read(cell);
    }
  }
}
