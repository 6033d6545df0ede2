package dev.penstock.spark.internal.stream.checkpoint;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How the Kafka timestamps of a stream's records have been out of order. It tells how late the
 * records can be that retention has removed from before a known one.
 *
 * @param disorderMillis the most by which a timestamp was before an earlier record's in its
 *     partition
 * @param newest the latest timestamp in each partition, by a name such as {@code orders-0}
 */
public record TimestampSpread(long disorderMillis, Map<String, Long> newest) {
  public static final TimestampSpread NONE = new TimestampSpread(0, Map.of());

  /** The timestamps of some records in a row, of one partition. */
  public static final class TimestampRun implements Serializable {
    private static final long serialVersionUID = 1;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private long disorder;

    public void add(long millis) {
      min = Math.min(min, millis);
      max = Math.max(max, millis);
      disorder = Math.max(disorder, max - millis);
    }
  }

  /** Goes on with the runs of a batch, by partition. A partition may have been scanned twice. */
  public TimestampSpread after(Map<String, List<TimestampRun>> runs) {
    long disorder = disorderMillis;
    Map<String, Long> next = new TreeMap<>(newest);
    for (var partition : runs.entrySet()) {
      for (TimestampRun run : partition.getValue()) {
        long behind = newest.getOrDefault(partition.getKey(), run.min) - run.min;
        disorder = Math.max(disorder, Math.max(run.disorder, behind));
        next.merge(partition.getKey(), run.max, Math::max);
      }
    }
    return new TimestampSpread(disorder, next);
  }

  /** For a stream that goes back in its input, whose old records are not out of order for that. */
  public TimestampSpread rewound() {
    return new TimestampSpread(disorderMillis, Map.of());
  }
}
