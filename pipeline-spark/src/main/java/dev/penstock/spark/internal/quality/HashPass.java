package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import scala.Tuple2;

/**
 * Shuffles eight bytes for each key, in blocks. If no hash repeats then no key does; otherwise only
 * the rows with such a hash need a closer look.
 */
record HashPass(CheckedFrame frame, PartMetrics findings) {
  private static final long HASHES_PER_BUCKET = 1 << 20;

  /** An expression that is equal for equal keys of a part, and null for a row that has no key. */
  static String hash(CheckedFrame frame, DataMetric.RepeatedKeys key) {
    List<String> names = key.columns().stream().map(column -> frame.sql(column).sql()).toList();
    String noKey =
        String.join(key.primary() ? " IS NULL OR " : " IS NULL AND ", names) + " IS NULL";
    String marker = key.primary() ? HashBlocks.ALWAYS_SUSPECT + "L" : "NULL";
    return "IF(%s, %s, xxhash64(%s, %s))"
        .formatted(noKey, marker, CheckedFrame.PART, String.join(", ", names));
  }

  /** Records the keys that it proves unique, and returns the repeated hashes of the others. */
  Map<DataMetric.RepeatedKeys, RepeatedHashes> measure() {
    List<DataMetric.RepeatedKeys> keys =
        findings.unmeasured(DataMetric.RepeatedKeys.class).stream()
            .filter(CheckedFrame::isFlat)
            .filter(key -> key.columns().stream().allMatch(it -> frame.sql(it).keepsIdentity(it)))
            .toList();
    if (keys.isEmpty()) {
      return Map.of();
    }
    int count = keys.size();
    int buckets = Math.toIntExact(1 + findings.allRows() / HASHES_PER_BUCKET);
    int expected = (int) (findings.allRows() / buckets);
    String[] hashes = keys.stream().map(key -> hash(frame, key)).toArray(String[]::new);
    byte[] merged =
        frame
            .rows()
            .selectExpr(hashes)
            .javaRDD()
            .mapPartitionsToPair(rows -> new HashBlocks(rows, count, buckets))
            .partitionBy(new HashPartitioner(count * buckets))
            .mapPartitions(blocks -> RecordSerializer.result(repeats(blocks, buckets, expected)))
            // Each bucket may have many suspects, so executors cap them before the driver does.
            .treeReduce(RecordSerializer.merging(HashPass::merge));
    Map<Integer, RepeatedHashes> found = RecordSerializer.unpack(merged);
    Map<DataMetric.RepeatedKeys, RepeatedHashes> suspects = new HashMap<>();
    for (int i = 0; i < count; i++) {
      RepeatedHashes some = found.get(i);
      if (some == null) {
        findings.putEverywhere(keys.get(i), MetricValue.RowCounts.ZERO);
      } else {
        suspects.put(keys.get(i), some);
      }
    }
    return suspects;
  }

  /** Finds the repeats in one bucket of one key, so the result has at most one entry. */
  private static Map<Integer, RepeatedHashes> repeats(
      Iterator<Tuple2<Integer, long[]>> blocks, int buckets, int expected) {
    LongSet seen = new LongSet(expected);
    List<Long> repeats = new ArrayList<>();
    int key = 0;
    while (blocks.hasNext() && repeats.size() <= RepeatedHashes.MAX) {
      Tuple2<Integer, long[]> block = blocks.next();
      key = block._1() / buckets;
      for (long hash : block._2()) {
        if (hash == HashBlocks.ALWAYS_SUSPECT || !seen.add(hash)) {
          repeats.add(hash);
        }
      }
    }
    return repeats.isEmpty()
        ? Map.of()
        : Map.of(key, new RepeatedHashes(List.of()).plus(new RepeatedHashes(repeats)));
  }

  private static Map<Integer, RepeatedHashes> merge(
      Map<Integer, RepeatedHashes> some, Map<Integer, RepeatedHashes> more) {
    Map<Integer, RepeatedHashes> all = new HashMap<>(some);
    more.forEach((key, suspects) -> all.merge(key, suspects, RepeatedHashes::plus));
    return all;
  }
}
