package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value in Confluent's wire format as maps, lists and scalars, by the schema that wrote it.
 * Avro's own reader trusts the lengths in the data, so that a few bad bytes could make it exhaust
 * the heap at every restart.
 */
final class AvroReader {
  /** A zero, and then the schema's id. */
  static final int HEADER_BYTES = 5;

  private static final int MAX_DEPTH = 200;
  private static final int MAX_SCHEMAS = 1_000;
  private static final long UNKNOWN_FOR_NANOS = Duration.ofSeconds(10).toNanos();

  private final SchemaRegistry registry;
  private final Map<Integer, LookedUp> schemas = new HashMap<>();
  private @Nullable BinaryDecoder reused;
  private int size;
  private long itemsLeft;

  private record LookedUp(Optional<Schema> schema, long atNanos) {}

  AvroReader(SchemaRegistry registry) {
    this.registry = registry;
  }

  @Nullable Object read(byte[] value) {
    if (value.length < HEADER_BYTES || value[0] != 0) {
      throw new BadRecordException("it is not Avro in Confluent's wire format");
    }
    int id = ByteBuffer.wrap(value).getInt(1);
    Schema schema =
        schema(id)
            .orElseThrow(
                () -> new BadRecordException("the registry has no Avro schema with its id, " + id));
    return read(schema, value);
  }

  /** Reads by a schema that is known, whatever its id is. */
  @Nullable Object read(Schema schema, byte[] value) {
    BinaryDecoder in =
        DecoderFactory.get()
            .binaryDecoder(value, HEADER_BYTES, value.length - HEADER_BYTES, reused);
    reused = in;
    size = value.length;
    // Only nulls and empty records take no bytes.
    itemsLeft = size + 10_000L;
    try {
      Object plain = read(schema, in, 0);
      if (in.isEnd()) {
        return plain;
      }
    } catch (IOException | RuntimeException e) {
      // Avro's message may quote the data.
    }
    throw new BadRecordException(
        "it does not match its Avro schema, " + ByteBuffer.wrap(value).getInt(1));
  }

  private Optional<Schema> schema(int id) {
    LookedUp known = schemas.get(id);
    if (known == null
        || (known.schema().isEmpty() && System.nanoTime() - known.atNanos() > UNKNOWN_FOR_NANOS)) {
      if (schemas.size() > MAX_SCHEMAS) {
        schemas.clear();
      }
      known =
          new LookedUp(
              id < 0 ? Optional.empty() : parse(id, registry.schema(id)), System.nanoTime());
      schemas.put(id, known);
    }
    return known.schema();
  }

  private static Optional<Schema> parse(int id, List<String> texts) {
    Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
    try {
      return texts.stream().map(parser::parse).toList().stream().reduce((earlier, later) -> later);
    } catch (RuntimeException e) {
      throw new BadRecordException("its schema, " + id + ", is not valid Avro");
    }
  }

  private @Nullable Object read(Schema schema, BinaryDecoder in, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException("nested too deeply");
    }
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case INT -> AvroLogicalTypes.read(schema, in.readInt());
      case LONG -> AvroLogicalTypes.read(schema, in.readLong());
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case STRING -> text(in);
      case BYTES -> AvroLogicalTypes.read(schema, bytes(in, in.readLong()));
      case FIXED -> AvroLogicalTypes.read(schema, bytes(in, schema.getFixedSize()));
      case ENUM -> schema.getEnumSymbols().get(in.readEnum());
      case UNION -> read(schema.getTypes().get(in.readIndex()), in, depth);
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (long left = counted(in.readArrayStart());
            left > 0;
            left = left > 1 ? left - 1 : counted(in.arrayNext())) {
          items.add(read(schema.getElementType(), in, depth + 1));
        }
        yield items;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (long left = counted(in.readMapStart());
            left > 0;
            left = left > 1 ? left - 1 : counted(in.mapNext())) {
          entries.put(text(in), read(schema.getValueType(), in, depth + 1));
        }
        yield entries;
      }
      case RECORD -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Schema.Field field : schema.getFields()) {
          fields.put(field.name(), read(field.schema(), in, depth + 1));
        }
        yield fields;
      }
    };
  }

  private long counted(long items) throws IOException {
    itemsLeft -= items;
    if (itemsLeft < 0) {
      throw new IOException("more items than bytes");
    }
    return items;
  }

  private String text(BinaryDecoder in) throws IOException {
    return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(in, in.readLong()))).toString();
  }

  private byte[] bytes(BinaryDecoder in, long length) throws IOException {
    if (length < 0 || length > size) {
      throw new IOException("longer than the record");
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }
}
