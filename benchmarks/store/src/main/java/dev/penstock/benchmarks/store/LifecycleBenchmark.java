package dev.penstock.benchmarks.store;

import static java.util.Objects.requireNonNull;

import dev.penstock.benchmarks.spring.EmptyJob;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Whole runs a second, beside Spring Batch and plain JDBC, taking turns on one PostgreSQL. */
public final class LifecycleBenchmark {
  private static final int THREADS = 8;
  private static final Duration TURN = Duration.ofSeconds(Long.getLong("turn", 2));
  private static final int WARM_UPS = Integer.getInteger("warmUps", 16);
  private static final int ROUNDS = Integer.getInteger("rounds", 7);
  private static final String OURS = "Penstock";
  private static final String FLOOR = "JDBC floor";
  private static final String DEFAULTS = "Spring Batch, defaults";
  private static final String TUNED = "Spring Batch, tuned";

  private final Map<String, RunRecorder> rivals = new LinkedHashMap<>();
  private final Map<String, LongAdder> failures = new ConcurrentHashMap<>();
  private final AtomicLong keys = new AtomicLong();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private final DurablePostgres cluster;

  /** Launches that succeeded in each second, and the milliseconds of CPU that each of them took. */
  private record TurnResult(double rate, double jvm, double postgres) {}

  private LifecycleBenchmark(DurablePostgres cluster) {
    this.cluster = cluster;
  }

  public static void main(String[] args) throws Exception {
    try (DurablePostgres cluster = new DurablePostgres()) {
      System.out.println(cluster.describe());
      LifecycleBenchmark benchmark = new LifecycleBenchmark(cluster);
      try {
        benchmark.compare();
      } finally {
        benchmark.threads.shutdownNow();
      }
    }
  }

  private void compare() throws Exception {
    List<String> urls =
        List.of(
            cluster.create("ours"),
            cluster.create("floor"),
            cluster.create("defaults"),
            cluster.create("tuned"));
    rivals.put(
        OURS,
        new PenstockRunRecorder(
            JdbcControlPlane.builder(urls.get(0)).open(), cluster.folder(), THREADS));
    rivals.put(FLOOR, new PlainJdbcBaseline(urls.get(1)));
    rivals.put(DEFAULTS, spring(urls.get(2), false));
    rivals.put(TUNED, spring(urls.get(3), true));
    for (int round = 0; round < WARM_UPS; round++) {
      for (String name : rivals.keySet()) {
        TurnResult unused = turn(name, round % 2 == 0 ? 2 : THREADS);
      }
      // Autovacuum would have done this on any database that is older than a minute.
      for (String url : urls) {
        DurablePostgres.execute(url, "ANALYZE");
      }
    }
    Map<String, List<TurnResult>> one = measure(1);
    Map<String, List<TurnResult>> eight = measure(THREADS);
    rivals.values().forEach(RunRecorder::close);
    report(one, eight);
  }

  private void report(Map<String, List<TurnResult>> one, Map<String, List<TurnResult>> eight) {
    System.out.printf(
        "%-24s %10s %10s %16s %12s %19s%n",
        "Runs a second",
        "1 thread",
        "8 threads",
        "failed launches",
        "JVM ms a run",
        "PostgreSQL ms a run");
    for (String name : rivals.keySet()) {
      System.out.printf(
          Locale.ROOT,
          "%-24s %10.0f %10.0f %16d %12.1f %19.1f%n",
          name,
          SummaryStatistics.median(rates(one, name)),
          SummaryStatistics.median(rates(eight, name)),
          failed(name).sum(),
          SummaryStatistics.median(figures(eight, name, TurnResult::jvm)),
          SummaryStatistics.median(figures(eight, name, TurnResult::postgres)));
    }
    System.out.println(
        JsonCodec.write(
            new JsonObject()
                .with("speedupOneThread", speedup(one))
                .with("speedupEightThreads", speedup(eight))
                .with("failedLaunches", failed(OURS).sum())
                .with(
                    "speedupOverDefaultsOneThread",
                    SummaryStatistics.ratio(rates(one, OURS), rates(one, DEFAULTS)))
                .with(
                    "speedupOverDefaultsEightThreads",
                    SummaryStatistics.ratio(rates(eight, OURS), rates(eight, DEFAULTS)))
                .with(
                    "shareOfFloorOneThread",
                    SummaryStatistics.ratio(rates(one, OURS), rates(one, FLOOR)))
                .with(
                    "shareOfFloorEightThreads",
                    SummaryStatistics.ratio(rates(eight, OURS), rates(eight, FLOOR)))));
  }

  /** Returns the ratio to whichever of Spring Batch's two set-ups was faster. */
  private static double speedup(Map<String, List<TurnResult>> all) {
    return Math.min(
        SummaryStatistics.ratio(rates(all, OURS), rates(all, DEFAULTS)),
        SummaryStatistics.ratio(rates(all, OURS), rates(all, TUNED)));
  }

  private Map<String, List<TurnResult>> measure(int count) throws Exception {
    Map<String, List<TurnResult>> all = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (String name : rivals.keySet()) {
        all.computeIfAbsent(name, unused -> new ArrayList<>()).add(turn(name, count));
      }
    }
    return all;
  }

  private TurnResult turn(String name, int count) throws Exception {
    RunRecorder rival = requireNonNull(rivals.get(name));
    double jvm = DurablePostgres.cpuMillis(ProcessHandle.current());
    double postgres = cluster.cpuMillis();
    long start = System.nanoTime();
    List<Callable<Integer>> loops =
        IntStream.range(0, count)
            .<Callable<Integer>>mapToObj(thread -> () -> loop(name, rival, thread, start))
            .toList();
    int succeeded = 0;
    for (Future<Integer> loop : threads.invokeAll(loops)) {
      succeeded += loop.get();
    }
    return new TurnResult(
        succeeded / ((System.nanoTime() - start) / 1e9),
        (DurablePostgres.cpuMillis(ProcessHandle.current()) - jvm) / succeeded,
        (cluster.cpuMillis() - postgres) / succeeded);
  }

  private int loop(String name, RunRecorder rival, int thread, long start) {
    int succeeded = 0;
    while (System.nanoTime() - start < TURN.toNanos()) {
      boolean done;
      try {
        done = rival.launch(thread, keys.getAndIncrement());
      } catch (Exception e) {
        done = false;
      }
      succeeded += done ? 1 : 0;
      failed(name).add(done ? 0 : 1);
    }
    return succeeded;
  }

  private LongAdder failed(String name) {
    return failures.computeIfAbsent(name, unused -> new LongAdder());
  }

  private static List<Double> rates(Map<String, List<TurnResult>> all, String name) {
    return figures(all, name, TurnResult::rate);
  }

  private static List<Double> figures(
      Map<String, List<TurnResult>> all, String name, Function<TurnResult, Double> figure) {
    return requireNonNull(all.get(name)).stream().map(figure).toList();
  }

  private static RunRecorder spring(String url, boolean tuned) throws Exception {
    EmptyJob job = new EmptyJob(url, tuned);
    return new RunRecorder() {
      @Override
      public boolean launch(int thread, long key) throws Exception {
        return job.launch(key);
      }

      @Override
      public void close() {
        job.close();
      }
    };
  }
}
