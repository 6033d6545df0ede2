package dev.penstock.spark.internal.quality;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The hashes that a key has more than once, each as often as it repeats.
 *
 * @param hashes more than {@link #MAX} only to say that there are too many
 */
record RepeatedHashes(List<Long> hashes) {
  static final int MAX = 10_000;

  boolean areTooMany() {
    return hashes.size() > MAX;
  }

  /**
   * A condition that holds where an expression gives one of the hashes. They travel in a closure,
   * since literals would show in Spark's plans, and a short key can be guessed from its hash.
   */
  Column include(String expression) {
    long[] sorted = hashes.stream().mapToLong(Long::longValue).sorted().toArray();
    UDF1<Long, Boolean> isSuspect = hash -> hash != null && Arrays.binarySearch(sorted, hash) >= 0;
    return functions.udf(isSuspect, DataTypes.BooleanType).apply(functions.expr(expression));
  }

  RepeatedHashes plus(RepeatedHashes other) {
    return new RepeatedHashes(
        Stream.concat(hashes.stream(), other.hashes.stream()).limit(MAX + 1).toList());
  }
}
