package dev.penstock.spark.internal.quality;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.sql.SqlColumn;
import dev.penstock.quality.internal.value.Value;
import dev.penstock.quality.internal.value.ValueReader;
import dev.penstock.spark.internal.Columns;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * The columns as a query sees them. It would compare typed values that are held as text wrongly.
 */
final class TypedView {
  private TypedView() {}

  /** A select list over a frame's part, whose functions it registers with the session. */
  static String columns(SparkSession session, Frame frame, Table table) {
    List<StructField> fields = frame.fields();
    String[] values =
        IntStream.range(0, fields.size()).mapToObj(Frame::name).toArray(String[]::new);
    for (Column column : table.topColumns()) {
      int position = frame.position(column.name());
      Optional<String> typed = fromNumber(column.type());
      if (position >= 0 && typed.isPresent() && frame.sql(column).kind() == SqlColumn.Kind.TEXT) {
        String function = "penstock_read_" + position;
        session.udf().register(function, new Reader(Wire.pack(column)), DataTypes.StringType);
        values[position] = typed.get().formatted(function + "(" + Frame.name(position) + ")");
      }
    }
    return IntStream.range(0, values.length)
        .mapToObj(i -> values[i] + " AS " + Columns.quoted(fields.get(i).name()))
        .collect(joining(", "));
  }

  private static Optional<String> fromNumber(LogicalType type) {
    return Optional.ofNullable(
        switch (type) {
          case INTEGER, NUMBER -> "try_cast(%s AS DECIMAL(38, 12))";
          case BOOLEAN -> "%s = '1'";
          case DATE -> "date_from_unix_date(try_cast(%s AS INT))";
          case TIMESTAMP -> "timestamp_micros(CAST(try_cast(%s AS DECIMAL(38, 3)) AS BIGINT))";
          default -> null;
        });
  }

  /** Spells a cell's {@link Value.Exact} number, or gives null for a cell of another type. */
  private static final class Reader implements UDF1<String, String> {
    private final byte[] column;
    private transient @Nullable ValueReader reader;

    Reader(byte[] column) {
      this.column = column;
    }

    @Override
    public @Nullable String call(@Nullable String cell) {
      if (reader == null) {
        Column own = Wire.unpack(column);
        reader = new ValueReader(own.type(), own.spelling());
      }
      return cell != null && reader.read(cell) instanceof Value.Exact exact
          ? exact.number().toString()
          : null;
    }
  }
}
