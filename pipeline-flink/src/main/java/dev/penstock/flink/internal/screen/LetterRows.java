package dev.penstock.flink.internal.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.RowJson;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.PipelineException;
import java.time.ZoneId;
import java.util.Map;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Writes an output's rows into dead letters as JSON, and reads them back. */
final class LetterRows {
  private static final String RETRACTION = "penstock.retraction";

  private final Class<?> type;
  private final ZoneId zone;
  private @Nullable RecordDecoder<?> decoder;

  /** If the sink takes the job's own objects, a row must come back as one. */
  LetterRows(JobPlan plan, Class<?> type, boolean takesObjects) {
    this.zone = plan.spec().timeline().zone();
    this.type = type.equals(Row.class) && !takesObjects ? Map.class : type;
  }

  DeadLetterRecord letter(String asset, long step, Object row, String reason) {
    byte[] value;
    try {
      value = RowJson.write(row instanceof Row change ? written(change) : row);
    } catch (RuntimeException | StackOverflowError e) {
      // That JSON cannot hold the row may be the very reason.
      value = String.valueOf(row).getBytes(UTF_8);
    }
    return DeadLetterRecord.ofRow(asset, step, System.currentTimeMillis(), value, reason);
  }

  /**
   * The row of a replayed letter.
   *
   * @throws BadRecordException if it cannot be made from the letter
   */
  Object row(DeadLetterRecord letter) {
    byte[] value = letter.value();
    if (value == null || type.equals(Row.class)) {
      throw new BadRecordException(
          value == null
              ? "its letter has no row"
              : "a Row for the job's own sink cannot be read from JSON");
    }
    try {
      if (decoder == null) {
        decoder = RecordCodecs.jsonDecoder(type, zone);
      }
      Object row = decoder.decode(value).value();
      if (row instanceof Map<?, ?> cells && cells.containsKey(RETRACTION)) {
        throw new BadRecordException("it is a retraction, which has no key to delete");
      }
      return row;
    } catch (PipelineException e) {
      throw new BadRecordException("a " + type.getSimpleName() + " cannot be read from JSON");
    }
  }

  private static Map<String, @Nullable Object> written(Row change) {
    Map<String, @Nullable Object> cells = TableRows.cells(change);
    if (change.getKind() == RowKind.DELETE || change.getKind() == RowKind.UPDATE_BEFORE) {
      cells.put(RETRACTION, true);
    }
    return cells;
  }
}
