package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.text.SafeText;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes records, beans and maps as the records of one output topic. It is not thread-safe. Each
 * method throws a {@link BadRecordException} if the row is at fault.
 */
public final class RowEncoder {
  private final RowColumns columns;
  private final Optional<String> key;
  private final ValueWriter values;

  RowEncoder(RowColumns columns, Optional<String> key, ValueWriter values) {
    this.columns = columns;
    this.key = key;
    this.values = values;
  }

  public byte[] value(Object row) {
    return values.write(row);
  }

  /**
   * What a reader finds in the value that {@link #value} has just returned for a row. It no longer
   * changes with the row.
   */
  public Object readBack(Object row, byte[] value) {
    return values.readBack(row, value);
  }

  /** Null if the output has no {@code key}, or the row's is null. */
  public byte @Nullable [] key(Object row) {
    Object cell = key.isEmpty() ? null : columns.get(row, key.get());
    return cell == null ? null : keyOf(cell);
  }

  /** A key is written as its text in UTF-8, or as it is if it is bytes. */
  public static byte[] keyOf(Object cell) {
    if (cell instanceof byte[] bytes) {
      return bytes.clone();
    }
    if (!(cell instanceof CharSequence
        || cell instanceof Number
        || cell instanceof Boolean
        || cell instanceof Character
        || cell instanceof Enum<?>
        || cell instanceof UUID
        || cell instanceof TemporalAccessor)) {
      throw new BadRecordException(
          "its key is a "
              + cell.getClass().getSimpleName()
              + ", and not text, a number, a time or bytes");
    }
    String text =
        cell instanceof Enum<?> constant
            ? RowColumns.written(constant).toString()
            : cell.toString();
    if (!(cell instanceof Number)
        && IntStream.range(0, text.length()).anyMatch(i -> SafeText.isLoneSurrogate(text, i))) {
      throw new BadRecordException("its key is not valid Unicode");
    }
    return text.getBytes(UTF_8);
  }
}
