package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Combines the caller's Spark settings with those that enforce a definition's limits. */
final class SparkSettings {
  private static final String CORES = "spark.executor.cores";
  private static final String DEPLOY_MODE = "spark.submit.deployMode";

  private final Map<String, String> settings = new TreeMap<>();

  private SparkSettings() {}

  /** Throws a {@link PipelineException} for a setting that is malformed, or would lift a limit. */
  static Map<String, String> of(PipelineSpec.ProgramSpec program, List<String> given) {
    SparkSettings all = new SparkSettings();
    given.forEach(all::take);
    program.memoryBytes().ifPresent(all::limitMemory);
    program.maxParallelism().ifPresent(all::limitTasks);
    return all.settings;
  }

  private void take(String setting) {
    String[] pair = setting.split("=", 2);
    if (pair.length < 2 || !pair[0].matches("spark\\.\\S+")) {
      throw PipelineException.invalid(
          "Cannot use --spark-conf: write it as KEY=VALUE, with a key that starts with 'spark.'.");
    }
    if (pair[0].equals(DEPLOY_MODE) && !pair[1].equals("client")) {
      throw refusal(
          DEPLOY_MODE,
          "a driver in the cluster cannot report to this command. Call spark-submit itself, and give the job its --pipeline. flags");
    }
    if (settings.put(pair[0], pair[1]) != null) {
      throw refusal(pair[0], "it is given twice");
    }
  }

  private void limitMemory(long bytes) {
    setFromLimit("memory", "spark.driver.memory", (bytes >> 20) + "m");
    setFromLimit("memory", "spark.executor.memory", (bytes >> 20) + "m");
  }

  /** A standalone cluster counts cores, and YARN and Kubernetes count executors. */
  private void limitTasks(int tasks) {
    String cores = settings.computeIfAbsent(CORES, key -> "1");
    if (!cores.matches("[1-9]\\d{0,3}") || Integer.parseInt(cores) > tasks) {
      throw refusal(CORES, "it must be from 1 to the definition's max_parallelism, " + tasks);
    }
    int executors = tasks / Integer.parseInt(cores);
    setFromLimit("max_parallelism", "spark.cores.max", tasks);
    setFromLimit("max_parallelism", "spark.executor.instances", executors);
    setFromLimit("max_parallelism", "spark.dynamicAllocation.maxExecutors", executors);
    setFromLimit("max_parallelism", "spark.penstock.maxParallelism", tasks);
  }

  private void setFromLimit(String limit, String key, Object value) {
    if (settings.put(key, value.toString()) != null) {
      throw refusal(key, "the definition's " + limit + " sets it. Change that instead");
    }
  }

  private static PipelineException refusal(String key, String cause) {
    return PipelineException.invalid("Cannot use --spark-conf " + key + ": " + cause + ".");
  }
}
