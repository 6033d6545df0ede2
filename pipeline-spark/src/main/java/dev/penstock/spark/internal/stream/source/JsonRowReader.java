package dev.penstock.spark.internal.stream.source;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.io.SerializedString;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordTimes;
import dev.penstock.runtime.PipelineException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Reads JSON objects as rows of a schema. Where Spark's own reader would give a null, this says
 * which field does not fit, and quotes no cell. It is for one thread.
 */
@SuppressWarnings(
    "deprecation") // JavaConverters is the only converter in both Scala 2.12 and 2.13.
final class JsonRowReader {
  /** Reads the value whose first token is current. It gives null for one that does not fit. */
  private interface CellReader {
    @Nullable Object read(JsonParser json) throws IOException;
  }

  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  private static final int MAX_DAYS = 50_000;

  private final Map<String, LocalDate> days = new HashMap<>();
  private final ZoneId zone;
  private final boolean modernTimes;
  private final @Nullable String eventField;
  private final CellReader top;
  private @Nullable Instant eventTime;
  private String lastText = "";
  private @Nullable Instant lastTime;

  /**
   * Prepares to read rows.
   *
   * @param zone of the times that name none
   * @param modernTimes whether the session's rows hold {@code java.time} values
   * @throws PipelineException if the schema has a type that JSON cannot carry
   */
  JsonRowReader(StructType schema, Optional<String> eventField, ZoneId zone, boolean modernTimes) {
    this.zone = zone;
    this.modernTimes = modernTimes;
    this.eventField = eventField.orElse(null);
    top = struct(schema, "");
  }

  /**
   * Reads a whole document.
   *
   * @throws BadRecordException if it is not a row of the schema
   */
  Row read(JsonParser json) {
    eventTime = null;
    try (json) {
      json.nextToken();
      if (!(top.read(json) instanceof Row row) || json.nextToken() != null) {
        throw new BadRecordException("the value is not one JSON object");
      }
      return row;
    } catch (IOException e) {
      // The parser's message quotes the text.
      throw new BadRecordException("the value is not valid JSON");
    }
  }

  /** The event time of the row that was read last; null if it has none. */
  @Nullable Instant eventTime() {
    return eventTime;
  }

  private CellReader struct(StructType type, String prefix) {
    StructField[] fields = type.fields();
    Map<String, Integer> indexes = new HashMap<>();
    CellReader[] readers = new CellReader[fields.length];
    for (int i = 0; i < fields.length; i++) {
      indexes.put(fields[i].name(), i);
      readers[i] = checked(fields[i].dataType(), true, prefix + fields[i].name());
    }
    // The last name is only there so that some name is expected after the last field.
    SerializedString[] names =
        Stream.concat(Stream.of(type.fieldNames()), Stream.of(""))
            .map(SerializedString::new)
            .toArray(SerializedString[]::new);
    int[] required = IntStream.range(0, fields.length).filter(i -> !fields[i].nullable()).toArray();
    String timeField = prefix.isEmpty() ? eventField : null;
    return json -> {
      if (!json.isExpectedStartObjectToken()) {
        return null;
      }
      @Nullable Object[] cells = new Object[readers.length];
      for (int next = 0; ; ) {
        // Fields usually come in the schema's order, and comparing a name is quicker than looking
        // it up.
        boolean expected = json.nextFieldName(names[next]);
        if (json.currentToken() != JsonToken.FIELD_NAME) {
          break;
        }
        String name = json.currentName();
        int index = expected && next < fields.length ? next : indexes.getOrDefault(name, -1);
        json.nextToken();
        if (name.equals(timeField)) {
          eventTime = instant(json);
        }
        if (index < 0) {
          json.skipChildren();
        } else {
          cells[index] = readers[index].read(json);
          next = index + 1;
        }
      }
      for (int index : required) {
        if (cells[index] == null) {
          throw new BadRecordException(
              "the field " + prefix + fields[index].name() + " is null or missing");
        }
      }
      return RowFactory.create(cells);
    };
  }

  /** Gives null only for JSON's null, and throws for a value that does not fit. */
  private CellReader checked(DataType type, boolean nullable, String path) {
    CellReader reader = reader(type, path);
    String reason = "the field " + path + " does not fit the type " + type.typeName();
    return json -> {
      if (nullable && json.currentToken() == JsonToken.VALUE_NULL) {
        return null;
      }
      try {
        Object cell = reader.read(json);
        if (cell != null) {
          return cell;
        }
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        // Its message quotes the cell.
      }
      throw new BadRecordException(reason);
    };
  }

  private CellReader reader(DataType type, String path) {
    if (type instanceof StructType struct) {
      return struct(struct, path + ".");
    }
    if (type instanceof ArrayType array) {
      return array(checked(array.elementType(), array.containsNull(), path + "[]"));
    }
    if (type instanceof MapType map) {
      return map(
          key(map.keyType(), path), checked(map.valueType(), map.valueContainsNull(), path + "[]"));
    }
    if (type instanceof DecimalType decimal) {
      return json -> decimal(json, decimal);
    }
    return switch (type.typeName()) {
      case "string" -> json -> isScalar(json) ? json.getText() : null;
      case "boolean" -> json -> json.currentToken().isBoolean() ? json.getBooleanValue() : null;
      case "long" -> JsonRowReader::whole;
      case "integer" -> json -> Math.toIntExact(whole(json));
      case "short" -> json -> BigDecimal.valueOf(whole(json)).shortValueExact();
      case "byte" -> json -> BigDecimal.valueOf(whole(json)).byteValueExact();
      case "double" -> JsonRowReader::floating;
      case "float" -> json -> (float) floating(json);
      case "binary" -> json -> isText(json) ? Base64.getDecoder().decode(json.getText()) : null;
      case "date" -> this::date;
      case "timestamp" -> this::timestamp;
      case "timestamp_ntz" -> json -> isText(json) ? localTime(json.getText()) : null;
      default -> throw unsupported(type, path);
    };
  }

  private static CellReader array(CellReader items) {
    return json -> {
      if (!json.isExpectedStartArrayToken()) {
        return null;
      }
      List<@Nullable Object> all = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        all.add(items.read(json));
      }
      return JavaConverters.asScalaBuffer(all);
    };
  }

  private static CellReader map(Function<String, Object> keys, CellReader values) {
    return json -> {
      if (!json.isExpectedStartObjectToken()) {
        return null;
      }
      Map<Object, @Nullable Object> all = new LinkedHashMap<>();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        all.put(keys.apply(name), values.read(json));
      }
      return JavaConverters.mapAsScalaMap(all);
    };
  }

  private static Function<String, Object> key(DataType type, String path) {
    return switch (type.typeName()) {
      case "string" -> name -> name;
      case "integer" -> Integer::valueOf;
      case "long" -> Long::valueOf;
      default -> throw unsupported(type, path + " (its keys)");
    };
  }

  private static long whole(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_INT
        && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return json.getLongValue();
    }
    return number(json).longValueExact();
  }

  private static double floating(JsonParser json) throws IOException {
    return json.currentToken().isNumeric()
        ? json.getDoubleValue()
        : Double.parseDouble(json.getText());
  }

  /** Rounds as Spark does. The sizes are compared first, since rounding 1e999999999 takes hours. */
  private static @Nullable BigDecimal decimal(JsonParser json, DecimalType type)
      throws IOException {
    BigDecimal number = number(json);
    long digits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || digits < -type.scale()) {
      return BigDecimal.ZERO;
    }
    BigDecimal rounded =
        digits > type.precision() ? null : number.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded == null || rounded.precision() > type.precision() ? null : rounded;
  }

  private static BigDecimal number(JsonParser json) throws IOException {
    if (json.getTextLength() > 1_000) {
      throw new NumberFormatException();
    }
    return new BigDecimal(json.getText());
  }

  private @Nullable Object date(JsonParser json) throws IOException {
    LocalDate day = isText(json) ? day(json.getText()) : null;
    return day == null || modernTimes
        ? day
        : DateTimeUtils.toJavaDate(Math.toIntExact(day.toEpochDay()));
  }

  /**
   * Reads {@code 2026-07-03}, and gives null for any other text. A stream has few distinct days.
   */
  private @Nullable LocalDate day(String text) {
    if (text.length() != 10) {
      return null;
    }
    if (days.size() == MAX_DAYS) {
      days.clear();
    }
    try {
      return days.computeIfAbsent(text, LocalDate::parse);
    } catch (DateTimeException noDay) {
      return null;
    }
  }

  private @Nullable Object timestamp(JsonParser json) throws IOException {
    Instant time = instant(json);
    return time == null || modernTimes
        ? time
        : DateTimeUtils.toJavaTimestamp(DateTimeUtils.instantToMicros(time));
  }

  /**
   * Reads a time as every engine does. The last text is kept, since the event time is usually a
   * column too.
   */
  private @Nullable Instant instant(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return json.getNumberType() == JsonParser.NumberType.BIG_INTEGER
          ? null
          : RecordTimes.instant(json.getLongValue(), zone).orElse(null);
    }
    if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
      return json.getText().matches("-?\\d{1,11}\\.\\d{9}")
          ? RecordTimes.instant(number(json), zone)
              .filter(time -> !time.isBefore(FIRST) && time.isBefore(END))
              .orElse(null)
          : null;
    }
    if (!isText(json)) {
      return null;
    }
    String text = json.getText();
    if (!text.equals(lastText)) {
      lastText = text;
      LocalDate day = day(text);
      lastTime =
          RecordTimes.instant(day == null ? text : day, zone)
              .filter(time -> !time.isBefore(FIRST) && time.isBefore(END))
              .orElse(null);
    }
    return lastTime;
  }

  private static @Nullable LocalDateTime localTime(String text) {
    LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
    return time.getYear() < 1 || time.getYear() > 9999 ? null : time;
  }

  private static boolean isText(JsonParser json) {
    return json.currentToken() == JsonToken.VALUE_STRING;
  }

  private static boolean isScalar(JsonParser json) {
    return json.currentToken().isScalarValue() && json.currentToken() != JsonToken.VALUE_NULL;
  }

  private static PipelineException unsupported(DataType type, String path) {
    return PipelineException.invalid(
        "Cannot read the field %s from a record: the type %s is not supported. Read it as a string, and cast it."
            .formatted(path, type.catalogString()));
  }
}
