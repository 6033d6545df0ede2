package dev.penstock.kafka.internal.codec;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro's own records, generic or generated, whose getters are not their fields. It is loaded
 * only once one has turned up.
 */
final class AvroCells {
  private AvroCells() {}

  /** The fields as maps, lists and scalars, with logical types as Java's. */
  static Map<String, @Nullable Object> of(Object row) {
    IndexedRecord record = (IndexedRecord) row;
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    record
        .getSchema()
        .getFields()
        .forEach(field -> cells.put(field.name(), plain(field.schema(), record.get(field.pos()))));
    return cells;
  }

  private static @Nullable Object plain(Schema declared, @Nullable Object cell) {
    if (cell == null
        || cell instanceof TemporalAccessor
        || cell instanceof BigDecimal
        || cell instanceof UUID) {
      return cell;
    }
    Schema type =
        declared.isUnion()
            ? declared.getTypes().get(GenericData.get().resolveUnion(declared, cell))
            : declared;
    if (cell instanceof IndexedRecord) {
      return of(cell);
    } else if (cell instanceof Collection<?> items) {
      return items.stream().map(item -> plain(type.getElementType(), item)).toList();
    } else if (cell instanceof Map<?, ?> entries) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach(
          (key, value) -> copy.put(String.valueOf(key), plain(type.getValueType(), value)));
      return copy;
    } else if (cell instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return AvroLogicalTypes.read(type, bytes);
    } else if (cell instanceof GenericFixed fixed) {
      return AvroLogicalTypes.read(type, fixed.bytes().clone());
    }
    return cell instanceof Utf8 || cell instanceof GenericEnumSymbol<?>
        ? cell.toString()
        : AvroLogicalTypes.read(type, cell);
  }
}
