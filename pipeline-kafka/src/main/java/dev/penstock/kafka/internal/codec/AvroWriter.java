package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.penstock.quality.internal.stream.DeclaredRow;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Writes records, beans and maps in Confluent's wire format, by an output's schema. */
final class AvroWriter implements ValueWriter {
  private static final Object UNFIT = new Object();

  private final Schema schema;
  private final byte[] header;
  private final AvroReader reader;
  private final DeclaredRow.DeclaredColumns declared;
  private final RowColumns columns;
  private final GenericDatumWriter<@Nullable Object> writer;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
  private final IdentityHashMap<Schema, Map<String, Schema.Field>> spellings =
      new IdentityHashMap<>();

  /** Says what did not fit, after {@link #datum} has returned {@link #UNFIT}. */
  private String fault = "";

  /** The type that it returns lets the caller be loaded without Avro. */
  static ValueWriter of(SchemaRegistry registry, String topic, String text, RowColumns columns) {
    return new AvroWriter(registry, topic, text, columns);
  }

  private AvroWriter(SchemaRegistry registry, String topic, String text, RowColumns columns) {
    try {
      schema = new Schema.Parser().parse(text);
      schema.getFields();
    } catch (RuntimeException e) {
      throw PipelineException.invalid(
          "Cannot write to %s: its schema is not an Avro record: %s. Mend the .avsc file."
              .formatted(
                  topic, SafeText.line(SafeText.shorten(String.valueOf(e.getMessage()), 300))));
    }
    this.columns = columns;
    header =
        ByteBuffer.allocate(AvroReader.HEADER_BYTES)
            .put((byte) 0)
            .putInt(registry.idOf(topic + "-value", schema.toString()))
            .array();
    writer = new GenericDatumWriter<>(schema);
    reader = new AvroReader(registry);
    declared =
        new DeclaredRow.DeclaredColumns(
            "the Avro schema", schema.getFields().stream().map(Schema.Field::name).toList());
  }

  /** It has the schema's defaults, and times that are cut to their unit. */
  @Override
  public Object readBack(Object row, byte[] value) {
    return new DeclaredRow(declared, (Map<?, ?>) requireNonNull(reader.read(schema, value)));
  }

  @Override
  public byte[] write(Object row) {
    fault = "";
    Object datum = datum(schema, row);
    if (datum == UNFIT) {
      throw new BadRecordException(fault.isEmpty() ? "it is not a record, a bean or a map" : fault);
    }
    bytes.reset();
    bytes.writeBytes(header);
    try {
      writer.write(datum, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private @Nullable Object datum(Schema type, @Nullable Object given) {
    Object cell = RowColumns.unwrapped(given);
    if (type.getType() == Schema.Type.UNION) {
      for (Schema branch : type.getTypes()) {
        Object datum = datum(branch, cell);
        if (datum != UNFIT) {
          fault = "";
          return datum;
        }
      }
      return UNFIT;
    }
    if (cell == null) {
      return type.getType() == Schema.Type.NULL ? null : UNFIT;
    }
    try {
      return present(type, AvroLogicalTypes.write(type, cell));
    } catch (ArithmeticException | NumberFormatException e) {
      return UNFIT;
    }
  }

  private Object present(Schema type, Object cell) {
    return switch (type.getType()) {
      case NULL, UNION -> UNFIT;
      case BOOLEAN -> cell instanceof Boolean ? cell : UNFIT;
      case INT -> isWhole(cell) ? (Object) Math.toIntExact(((Number) cell).longValue()) : UNFIT;
      case LONG -> isWhole(cell) ? (Object) ((Number) cell).longValue() : UNFIT;
      case FLOAT ->
          cell instanceof Number number && isSame(number, number.floatValue())
              ? (Object) number.floatValue()
              : UNFIT;
      case DOUBLE ->
          cell instanceof Number number && isSame(number, number.doubleValue())
              ? (Object) number.doubleValue()
              : UNFIT;
      case STRING -> text(cell).<Object>map(it -> it).orElse(UNFIT);
      case ENUM ->
          text(cell)
              .filter(type::hasEnumSymbol)
              .<Object>map(it -> new GenericData.EnumSymbol(type, it))
              .orElse(UNFIT);
      case BYTES ->
          cell instanceof byte[] raw
              ? ByteBuffer.wrap(raw)
              : cell instanceof ByteBuffer ? cell : UNFIT;
      case FIXED ->
          cell instanceof byte[] raw && raw.length == type.getFixedSize()
              ? new GenericData.Fixed(type, raw)
              : UNFIT;
      case ARRAY ->
          cell instanceof Collection<?> items
              ? array(type, items)
              : cell instanceof Object[] items ? array(type, Arrays.asList(items)) : UNFIT;
      case MAP -> cell instanceof Map<?, ?> entries ? map(type, entries) : UNFIT;
      case RECORD ->
          cell instanceof Map
                  || !(cell.getClass().getName().startsWith("java.")
                      || cell instanceof Enum<?>
                      || cell.getClass().isArray())
              ? record(type, cell)
              : UNFIT;
    };
  }

  private Object array(Schema type, Collection<?> items) {
    List<@Nullable Object> all = new ArrayList<>();
    items.forEach(item -> all.add(datum(type.getElementType(), item)));
    return all.contains(UNFIT) ? UNFIT : all;
  }

  private Object map(Schema type, Map<?, ?> entries) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> all.put(String.valueOf(key), datum(type.getValueType(), value)));
    return all.containsValue(UNFIT) ? UNFIT : all;
  }

  private Object record(Schema type, Object row) {
    GenericData.Record record = new GenericData.Record(type);
    BitSet given = new BitSet();
    for (Map.Entry<?, ?> cell : columns.all(row).entrySet()) {
      Schema.Field field = field(type, String.valueOf(cell.getKey()));
      if (field == null || given.get(field.pos())) {
        // The keys of a map are data.
        return unfit(
            "the Avro schema has no field for "
                + (row instanceof Map ? "one of its keys" : "its property " + cell.getKey()));
      }
      Object datum = datum(field.schema(), cell.getValue());
      if (datum == UNFIT) {
        return unfit("its field " + field.name() + " does not fit the Avro schema");
      }
      record.put(field.pos(), datum);
      given.set(field.pos());
    }
    for (Schema.Field field : type.getFields()) {
      if (given.get(field.pos())) {
        continue;
      }
      if (field.hasDefaultValue()) {
        record.put(field.pos(), GenericData.get().getDefaultValue(field));
      } else if (!field.schema().isNullable()) {
        return unfit("it lacks the field " + field.name() + " of the Avro schema");
      }
    }
    return record;
  }

  private Schema.@Nullable Field field(Schema type, String name) {
    return spellings
        .computeIfAbsent(type, any -> new HashMap<>())
        .computeIfAbsent(
            name,
            any -> {
              Map<String, Schema.Field> fields =
                  type.getFields().stream().collect(toMap(Schema.Field::name, it -> it));
              return RowColumns.find(fields, name).map(fields::get).orElse(null);
            });
  }

  private Object unfit(String why) {
    fault = fault.isEmpty() ? why : fault;
    return UNFIT;
  }

  private static boolean isWhole(Object cell) {
    return cell instanceof Long
        || cell instanceof Integer
        || cell instanceof Short
        || cell instanceof Byte;
  }

  /** Whether a reader who prints the stored number sees the one that was given. */
  private static boolean isSame(Number given, Number stored) {
    return given.equals(stored)
        || given instanceof Float
        || new BigDecimal(given.toString()).compareTo(new BigDecimal(stored.toString())) == 0;
  }

  private static Optional<String> text(Object cell) {
    if (cell instanceof Enum<?> constant) {
      return Optional.of(RowColumns.written(constant).toString());
    }
    if (cell instanceof ZonedDateTime zoned) {
      return Optional.of(zoned.toOffsetDateTime().toString());
    }
    return cell instanceof CharSequence
            || cell instanceof UUID
            || cell instanceof Character
            || cell instanceof TemporalAccessor
        ? Optional.of(cell.toString()).filter(UTF_8.newEncoder()::canEncode)
        : Optional.empty();
  }
}
