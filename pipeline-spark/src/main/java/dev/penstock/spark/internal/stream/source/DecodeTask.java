package dev.penstock.spark.internal.stream.source;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.letter.OmittedValues;
import dev.penstock.spark.internal.stream.checkpoint.TimestampSpread;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of one partition of a topic, and tells the driver what it has seen. Its rows
 * have the columns value, topic, partition, offset, timestamp and omitted.
 *
 * @param originals the topic that has the values of omitted letters
 * @param inParts whether that is the topic of letters, and not an input
 */
record DecodeTask(
    RowDecoding decoding,
    String originals,
    boolean inParts,
    TimeLimits limits,
    CollectionAccumulator<PartitionScan> scans)
    implements MapPartitionsFunction<Row, Row> {

  @Override
  public Iterator<Row> call(Iterator<Row> records) {
    RowDecoding.ValueDecoder decoder = decoding.open();
    long horizon = limits.horizon();
    return new Iterator<>() {
      private final Map<Long, String> undecodable = new HashMap<>();
      private final TimestampSpread.TimestampRun timestamps = new TimestampSpread.TimestampRun();
      private @Nullable Row record;
      private @Nullable Row next;
      private long count;
      private long newest = Long.MIN_VALUE;

      @Override
      public boolean hasNext() {
        while (next == null && records.hasNext()) {
          record = records.next();
          count++;
          timestamps.add(record.getLong(4));
          try {
            Row row =
                decoder.decode(record.getBoolean(5) ? original(record) : (byte[]) record.get(0));
            long millis = decoder.eventTime(record.getLong(4));
            // A time from a wrong clock would hide the batch's real ones.
            if (millis > newest && millis <= horizon) {
              newest = millis;
            }
            String objection = limits.objection(row, record);
            if (objection == null) {
              next = row;
            } else {
              undecodable.put(record.getLong(3), objection);
            }
          } catch (BadRecordException e) {
            undecodable.put(record.getLong(3), e.reason().intern());
          }
        }
        if (next == null && record != null) {
          scans.add(
              new PartitionScan(
                  record.getString(1),
                  record.getInt(2),
                  record.getLong(3),
                  count,
                  newest,
                  limits.leadMillis(),
                  timestamps,
                  undecodable));
          record = null;
        }
        return next != null;
      }

      @Override
      public Row next() {
        Row row = hasNext() ? next : null;
        if (row == null) {
          throw new NoSuchElementException();
        }
        next = null;
        return row;
      }
    };
  }

  private byte[] original(Row letter) {
    try (OmittedValues values = new OmittedValues(decoding.connection())) {
      return values
          .of(
              new TopicPartition(letter.getString(1), letter.getInt(2)),
              letter.getLong(3),
              originals,
              inParts)
          .orElseThrow(
              () ->
                  new BadRecordException(
                      "it was too large to copy, and its topic no longer has it"));
    }
  }
}
