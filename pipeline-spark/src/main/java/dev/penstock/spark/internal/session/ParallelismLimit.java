package dev.penstock.spark.internal.session;

import dev.penstock.runtime.PipelineException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;

/**
 * Refuses a local master with more threads than {@code max_parallelism}; Spark has no such limit.
 */
final class ParallelismLimit {
  /** The setting in which {@code pipeline run} passes the limit. */
  private static final String LIMIT = "spark.penstock.maxParallelism";

  private static final Pattern THREADS = Pattern.compile("local\\[(\\d{1,9})\\b.*");

  private ParallelismLimit() {}

  static void requireWithinLimit(SparkConf conf) {
    Matcher master = THREADS.matcher(conf.get("spark.master", ""));
    int limit = conf.getInt(LIMIT, Integer.MAX_VALUE);
    if (master.matches() && Integer.parseInt(master.group(1)) > limit) {
      throw PipelineException.invalid(
          "Cannot use the master %s: the definition's max_parallelism is %s. Use local[*], which keeps to it."
              .formatted(master.group(), limit));
    }
  }
}
