package dev.penstock.benchmarks.spark;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.spark.SparkAssets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Times what a gate adds to a Spark job. In each round a real run stages the rows and gates them,
 * and then Deequ checks the same files. Penstock's time runs from the job's return to the run's
 * end, so it also holds the seal and the publish.
 */
public final class SparkQualityBenchmark {
  private static final long ROWS = Long.getLong("rows", 5_000_000);
  private static final int ROUNDS = Integer.getInteger("rounds", 5);

  private record GatedRun(
      double jobSeconds, double gateSeconds, String folder, Map<String, Long> figures) {}

  private final SparkSession spark;
  private final PipelineRuntime runtime;

  private SparkQualityBenchmark(SparkSession spark, PipelineRuntime runtime) {
    this.spark = spark;
    this.runtime = runtime;
  }

  /**
   * With the argument {@code tenfold}, runs Penstock alone, on ten times the rows. With {@code
   * grouped}, the patterns are ones that only Java's matcher takes.
   */
  public static void main(String[] args) throws IOException {
    String mode = String.join(" ", args);
    if (!List.of("", "grouped", "tenfold").contains(mode)) {
      System.err.println("Usage: benchmarks/run spark-quality [grouped | tenfold]");
      System.exit(2);
    }
    Path home = Files.createTempDirectory("penstock-benchmark");
    try (SparkSession spark = LocalSpark.start();
        ControlPlane store =
            JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve("store.db")).open()) {
      SparkQualityBenchmark benchmark =
          new SparkQualityBenchmark(
              spark,
              PipelineRuntime.builder(store)
                  .home(home)
                  .variables(Map.of("OPENLINEAGE_DISABLED", "true"))
                  .build());
      if (mode.equals("tenfold")) {
        benchmark.tenfold();
      } else {
        benchmark.compare(new GeneratedOrders(ROWS, mode.equals("grouped")));
      }
    } finally {
      try (Stream<Path> paths = Files.walk(home)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private void compare(GeneratedOrders orders) {
    // Penstock knows the schema, so Deequ is not made to infer it.
    StructType schema = orders.frame(spark).schema();
    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    for (int round = -1; round < ROUNDS; round++) {
      GatedRun gated = gate(orders);
      System.gc();
      long start = System.nanoTime();
      Map<String, Long> figures =
          new DeequChecks(orders)
              .withUniqueKey()
              .run(spark.read().schema(schema).parquet(gated.folder()));
      double seconds = (System.nanoTime() - start) / 1e9;
      figures.forEach((id, figure) -> expect("Deequ's " + id, gated.figures().get(id), figure));
      System.out.printf(
          Locale.ROOT,
          "%s: job %.2f s, Penstock adds %.2f s, Deequ adds %.2f s%n",
          round < 0 ? "warm-up" : "round " + (round + 1),
          gated.jobSeconds(),
          gated.gateSeconds(),
          seconds);
      ours[Math.max(round, 0)] = gated.gateSeconds();
      theirs[Math.max(round, 0)] = seconds;
    }
    System.out.printf(
        Locale.ROOT,
        "{\"rows\": %d, \"penstockSeconds\": %.3f, \"deequSeconds\": %.3f, \"addedTimeVsDeequ\": %.3f}%n",
        ROWS,
        median(ours),
        median(theirs),
        median(ours) / median(theirs));
  }

  private void tenfold() {
    GatedRun gated = gate(new GeneratedOrders(10 * ROWS, false));
    System.out.printf(
        Locale.ROOT,
        "{\"rows\": %d, \"heapMegabytes\": %d, \"jobSeconds\": %.3f, \"penstockSeconds\": %.3f}%n",
        10 * ROWS,
        Runtime.getRuntime().maxMemory() >> 20,
        gated.jobSeconds(),
        gated.gateSeconds());
  }

  /** The gate only reports, so that the files with their faults are kept for Deequ. */
  private GatedRun gate(GeneratedOrders orders) {
    Definition definition =
        Definition.builder("benchmark", "penstock")
            .reportOnlyGate()
            .output(Output.of("orders").contractText(orders.contract().toYaml()))
            .build();
    AtomicLong returned = new AtomicLong();
    long start = System.nanoTime();
    RunResult result =
        runtime.execute(
            RunRequest.builder(definition)
                .date(LocalDate.EPOCH)
                .key(UUID.randomUUID().toString())
                .build(),
            run -> {
              SparkAssets.write(run, "orders", orders.frame(spark));
              System.gc();
              returned.set(System.nanoTime());
            });
    long end = System.nanoTime();
    if (result.exitCode() != ExitCode.OK) {
      throw new IllegalStateException(result.summary(), result.cause().orElse(null));
    }
    Materialization version = result.run().outputs().get(0);
    Map<String, Long> figures = new HashMap<>();
    for (CheckResult check : version.checks()) {
      figures.put(check.id(), check.observed().orElseThrow().longValueExact());
      if (check.outcome() != CheckOutcome.PASSED) {
        expect(check.id(), orders.planted().get(check.id()), figures.get(check.id()));
      }
    }
    orders.planted().forEach((id, count) -> expect(id, count, figures.get(id)));
    return new GatedRun(
        (returned.get() - start) / 1e9,
        (end - returned.get()) / 1e9,
        version.storageRef(),
        figures);
  }

  /** Keeps a fast but wrong answer from being timed. */
  private static void expect(String what, @Nullable Long expected, @Nullable Long found) {
    if (!Objects.equals(expected, found)) {
      throw new IllegalStateException(
          "Expected " + expected + " for " + what + ", but found " + found + ".");
    }
  }

  private static double median(double[] seconds) {
    return DoubleStream.of(seconds).sorted().toArray()[seconds.length / 2];
  }
}
