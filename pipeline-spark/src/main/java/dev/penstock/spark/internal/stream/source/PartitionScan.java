package dev.penstock.spark.internal.stream.source;

import dev.penstock.spark.internal.stream.checkpoint.TimestampSpread;
import java.io.Serializable;
import java.util.Map;

/**
 * What one task has read from one partition of a topic. The query's rows do not tell this, since
 * the job may have dropped or aggregated them.
 *
 * @param last the offset of the last record
 * @param newest the latest event time, in milliseconds; {@link Long#MIN_VALUE} if no record had one
 * @param leadMillis see {@link TimeLimits#leadMillis}
 * @param undecodable why, by offset
 */
record PartitionScan(
    String topic,
    int partition,
    long last,
    long records,
    long newest,
    long leadMillis,
    TimestampSpread.TimestampRun timestamps,
    Map<Long, String> undecodable)
    implements Serializable {}
