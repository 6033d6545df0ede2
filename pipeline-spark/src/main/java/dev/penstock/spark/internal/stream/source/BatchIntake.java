package dev.penstock.spark.internal.stream.source;

import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.spark.internal.stream.checkpoint.TimestampSpread;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * What a batch has read from the stream's inputs.
 *
 * @param records how many, without those of the retry topic
 * @param newest the latest event time in each partition that had one, in milliseconds since 1970
 * @param leadMillis the most by which a record had a time in the query after its Kafka timestamp
 * @param timestamps those that Kafka has for the records, by partition
 * @param undecodable why, by partition and offset
 */
public record BatchIntake(
    long records,
    Map<TopicPartition, Long> newest,
    long leadMillis,
    Map<String, List<TimestampSpread.TimestampRun>> timestamps,
    Map<TopicPartition, SortedMap<Long, String>> undecodable) {

  /**
   * Adds up the scans between two positions. A partition may have been scanned more than once, by a
   * task that was repeated or a query that reads a topic twice, and then to different ends.
   */
  static BatchIntake of(
      List<PartitionScan> scans, StreamPosition from, StreamPosition to, String retryTopic) {
    Map<TopicPartition, Long> records = new HashMap<>();
    Map<TopicPartition, Long> newest = new HashMap<>();
    Map<TopicPartition, SortedMap<Long, String>> undecodable = new HashMap<>();
    Map<String, List<TimestampSpread.TimestampRun>> timestamps = new HashMap<>();
    for (PartitionScan scan : scans) {
      TopicPartition partition = new TopicPartition(scan.topic(), scan.partition());
      long start = Positions.offset(from, partition).orElse(0L);
      long end = Positions.offset(to, partition).orElse(start);
      scan.undecodable()
          .forEach(
              (offset, reason) -> {
                // Each input reads the retry topic by itself, and may be ahead of the position
                // there.
                if (offset >= start && (offset < end || scan.topic().equals(retryTopic))) {
                  undecodable
                      .computeIfAbsent(partition, unused -> new TreeMap<>())
                      .put(offset, reason);
                }
              });
      if (scan.last() >= start && !scan.topic().equals(retryTopic)) {
        records.merge(partition, Math.min(scan.records(), end - start), Math::max);
        timestamps
            .computeIfAbsent(partition.toString(), unused -> new ArrayList<>())
            .add(scan.timestamps());
        if (scan.last() < end && scan.newest() != Long.MIN_VALUE) {
          newest.merge(partition, scan.newest(), Math::max);
        }
      }
    }
    return new BatchIntake(
        records.values().stream().mapToLong(Long::longValue).sum(),
        newest,
        scans.stream().mapToLong(PartitionScan::leadMillis).max().orElse(0),
        timestamps,
        undecodable);
  }
}
