package dev.penstock.quality.internal.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a Parquet file of one required column named v, also of the types that DuckDB cannot write.
 * The numbers are the field ids and the enum values of the format's parquet.thrift.
 *
 * @param element the column's SchemaElement, without its name
 */
@SuppressWarnings("EnumOrdinal")
public // The enums are in the order of the format's own.
record RawParquet(Physical physical, Map<Integer, Object> element) {
  enum Physical {
    BOOLEAN,
    INT32,
    INT64,
    INT96,
    FLOAT,
    DOUBLE,
    BYTE_ARRAY,
    FIXED_LEN_BYTE_ARRAY
  }

  /** The members of the LogicalType union that a single value can have. */
  enum Logical {
    STRING(1),
    ENUM(4),
    DECIMAL(5),
    DATE(6),
    TIME(7),
    TIMESTAMP(8),
    INTEGER(10),
    UNKNOWN(11),
    JSON(12),
    BSON(13),
    UUID(14),
    FLOAT16(15),
    GEOMETRY(17),
    GEOGRAPHY(18),
    NOT_YET_INVENTED(99);

    private final int id;

    Logical(int id) {
      this.id = id;
    }
  }

  enum Unit {
    MILLIS,
    MICROS,
    NANOS
  }

  static RawParquet of(Physical physical) {
    return new RawParquet(physical, Map.of(1, physical.ordinal(), 3, 0));
  }

  public static RawParquet fixed(int bytes) {
    return of(Physical.FIXED_LEN_BYTE_ARRAY).with(2, bytes);
  }

  RawParquet as(Logical type) {
    return as(type, Map.of());
  }

  RawParquet as(Logical type, Unit unit, boolean adjustedToUtc) {
    return as(type, Map.of(1, adjustedToUtc, 2, Map.of(unit.ordinal() + 1, Map.of())));
  }

  RawParquet integer(int bits, boolean signed) {
    return as(Logical.INTEGER, Map.of(1, (byte) bits, 2, signed))
        .converted((signed ? 15 : 11) + Integer.numberOfTrailingZeros(bits / 8));
  }

  public RawParquet decimal(int precision, int scale) {
    return as(Logical.DECIMAL, Map.of(1, scale, 2, precision))
        .converted(5)
        .with(7, scale)
        .with(8, precision);
  }

  /** Adds the older kind of annotation, a ConvertedType. */
  RawParquet converted(int type) {
    return with(6, type);
  }

  /** A value is a number, or bytes in hexadecimal. A BigInteger is the digits of a decimal. */
  public Path write(Path file, Object... values) throws IOException {
    return writeWith(file, Map.of(), values);
  }

  /** As {@link #write}, with other fields of the ColumnMetaData, which need not be true. */
  Path writeWith(Path file, Map<Integer, Object> metadata, Object... values) throws IOException {
    return writeFile(file, metadata, Map.of(), values);
  }

  /** As {@link #write}, with these keys in the footer. */
  Path writeWithKeys(Path file, Map<String, String> keys, Object... values) throws IOException {
    List<?> pairs = keys.keySet().stream().map(key -> Map.of(1, key, 2, keys.get(key))).toList();
    return writeFile(file, Map.of(), Map.of(5, pairs), values);
  }

  private Path writeFile(
      Path file, Map<Integer, Object> metadata, Map<Integer, Object> more, Object[] values)
      throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    for (Object value : values) {
      page.writeBytes(plain(value));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("PAR1".getBytes(UTF_8));
    thrift(
        out,
        Map.of(
            1, 0, 2, page.size(), 3, page.size(), 5, Map.of(1, values.length, 2, 0, 3, 3, 4, 3)));
    page.writeTo(out);
    int footer = out.size();
    long rows = values.length;
    long size = footer - 4L;
    Map<Integer, Object> chunk =
        new HashMap<>(Map.of(1, physical.ordinal(), 2, List.of(0), 3, List.of("v"), 4, 0));
    chunk.putAll(Map.of(5, rows, 6, size, 7, size, 9, 4L));
    chunk.putAll(metadata);
    List<Object> schema = List.of(Map.of(4, "schema", 5, 1), with(4, "v").element);
    Object group = Map.of(1, List.of(Map.of(2, 4L, 3, chunk)), 2, size, 3, rows);
    Map<Integer, Object> fields = new HashMap<>(more);
    fields.putAll(Map.of(1, 1, 2, schema, 3, rows, 4, List.of(group)));
    thrift(out, fields);
    out.writeBytes(little(4).putInt(out.size() - footer).array());
    out.writeBytes("PAR1".getBytes(UTF_8));
    return Files.write(file, out.toByteArray());
  }

  private RawParquet as(Logical type, Map<Integer, Object> parameters) {
    return with(10, Map.of(type.id, parameters));
  }

  private RawParquet with(int field, Object value) {
    Map<Integer, Object> more = new HashMap<>(element);
    more.put(field, value);
    return new RawParquet(physical, more);
  }

  private byte[] plain(Object value) {
    return switch (physical) {
      case INT32 -> little(4).putInt(((Number) value).intValue()).array();
      case INT64 -> little(8).putLong(((Number) value).longValue()).array();
      case FLOAT -> little(4).putFloat(((Number) value).floatValue()).array();
      case DOUBLE -> little(8).putDouble(((Number) value).doubleValue()).array();
      case BOOLEAN, INT96, FIXED_LEN_BYTE_ARRAY -> bytes(value);
      case BYTE_ARRAY ->
          little(4 + bytes(value).length).putInt(bytes(value).length).put(bytes(value)).array();
    };
  }

  private byte[] bytes(Object value) {
    if (!(value instanceof BigInteger digits)) {
      return HexFormat.of().parseHex((String) value);
    }
    byte[] bytes = new byte[(Integer) element.getOrDefault(2, digits.toByteArray().length)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = digits.shiftRight(8 * (bytes.length - 1 - i)).byteValue();
    }
    return bytes;
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Thrift's compact protocol, with a map for a struct. A truth value is part of its type. */
  private static void thrift(ByteArrayOutputStream out, Object value) {
    if (value instanceof Map<?, ?> struct) {
      int last = 0;
      for (Map.Entry<?, ?> field : new TreeMap<>(struct).entrySet()) {
        int id = (Integer) field.getKey();
        out.write((id - last < 16 ? (id - last) << 4 : 0) | typeOf(field.getValue()));
        if (id - last >= 16) {
          thrift(out, id);
        }
        thrift(out, field.getValue());
        last = id;
      }
      out.write(0);
    } else if (value instanceof List<?> list) {
      out.write(list.size() << 4 | typeOf(list.get(0)));
      list.forEach(item -> thrift(out, item));
    } else if (value instanceof String text) {
      varint(out, text.length());
      out.writeBytes(text.getBytes(ISO_8859_1));
    } else if (value instanceof Byte small) {
      out.write(small);
    } else if (value instanceof Number number) {
      varint(out, 2 * number.longValue());
    }
  }

  private static int typeOf(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1 : 2;
    }
    return Map.of(Byte.class, 3, Integer.class, 5, Long.class, 6, String.class, 8)
        .getOrDefault(value.getClass(), value instanceof List ? 9 : 12);
  }

  private static void varint(ByteArrayOutputStream out, long number) {
    for (; number >= 0x80; number >>= 7) {
      out.write((int) number | 0x80);
    }
    out.write((int) number);
  }
}
