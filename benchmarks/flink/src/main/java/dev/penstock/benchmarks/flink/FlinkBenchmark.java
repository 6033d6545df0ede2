package dev.penstock.benchmarks.flink;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.support.KafkaServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * Runs {@link GatedJob} and {@link BareJob} in turn, first on a backlog and then at a steady rate,
 * with one broker in a child JVM. The system properties below change the sizes. The last line is
 * JSON.
 */
public final class FlinkBenchmark {
  private static final int ROWS = Integer.getInteger("benchmark.rows", 1_000_000);
  private static final int ROUNDS = Integer.getInteger("benchmark.rounds", 5);
  private static final Duration STEP =
      Duration.ofMillis(Integer.getInteger("benchmark.stepMillis", 250));

  /** The steady rate, in orders a second. */
  private static final int RATE = Integer.getInteger("benchmark.rate", 10_000);

  /** For how long each run's delays are measured. With 0, only the backlog is. */
  private static final int SECONDS = Integer.getInteger("benchmark.seconds", 5);

  /** Names one contender to run alone, for a profiler. */
  private static final String ONLY = System.getProperty("benchmark.only", "");

  private static final int PARTITIONS = 4;
  private static final String BACKLOG = "orders";

  private final KafkaCluster kafka;
  private final LocalCluster flink;
  private final Path folder;
  private final List<NamedJob> contenders;
  private final Map<Integer, String> digests = new HashMap<>();
  private final Map<String, Object> result = new LinkedHashMap<>();
  private int trials;

  private record NamedJob(String name, LocalCluster.JobBuilder job) {}

  private interface Measurement {
    double of(NamedJob contender) throws Exception;
  }

  private FlinkBenchmark(
      KafkaCluster kafka, LocalCluster flink, Path folder, List<NamedJob> contenders) {
    this.kafka = kafka;
    this.flink = flink;
    this.folder = folder;
    this.contenders = contenders;
  }

  public static void main(String[] args) throws Exception {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    List<NamedJob> contenders =
        Stream.of(new NamedJob("flink", GatedJob::build), new NamedJob("bare", BareJob::build))
            .filter(it -> ONLY.isEmpty() || ONLY.equals(it.name()))
            .toList();
    if (contenders.isEmpty()) {
      throw new IllegalArgumentException(
          "Cannot run "
              + ONLY
              + ": no contender has that name. Set benchmark.only to flink or bare.");
    } else if (Math.min(ROWS, RATE) < 1_000 || ROUNDS < 1 || SECONDS < 0) {
      throw new IllegalArgumentException(
          "Cannot measure with these sizes. Give at least 1000 rows, a rate of 1000, 1 round and 0 seconds.");
    }
    Path folder = Files.createTempDirectory("flink-benchmark");
    Map<String, String> variables = Map.of("PIPELINE_CONNECTION_MAIN", KafkaServer.sharedAddress());
    Map<String, Object> result;
    try (KafkaCluster kafka =
            new KafkaCluster(
                KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"));
        LocalCluster flink = new LocalCluster()) {
      result = new FlinkBenchmark(kafka, flink, folder, contenders).measure();
    } finally {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
    System.out.println(JsonCodec.write(result));
  }

  private Map<String, Object> measure() throws Exception {
    result.put("rows", ROWS);
    result.put("stepMillis", STEP.toMillis());
    create(BACKLOG);
    try (OrderFeed feed = new OrderFeed(kafka.connection(), BACKLOG)) {
      IntStream.range(0, ROWS).forEach(feed::send);
    }
    for (NamedJob contender : contenders) {
      print("warm-up", contender, "RowsPerSecond", rowsPerSecond(contender));
    }
    double slower = compare("RowsPerSecond", "flinkVsBare", this::rowsPerSecond).getMin();
    if (SECONDS > 0) {
      if (RATE > slower / 2) {
        throw new IllegalStateException(
            "Cannot measure delays at %s orders a second: that is over half of what a contender can take. Lower benchmark.rate."
                .formatted(RATE));
      }
      result.put("steadyRowsPerSecond", RATE);
      compare("P99DelayMillis", "p99DelayVsBare", this::p99DelayMillis);
    }
    return result;
  }

  /**
   * Measures the contenders in rounds. Who goes first changes with each round.
   *
   * @return the contenders' medians
   */
  private DoubleSummaryStatistics compare(String unit, String ratio, Measurement measurement)
      throws Exception {
    double[][] figures = new double[contenders.size()][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int turn = 0; turn < contenders.size(); turn++) {
        int who = (round + turn) % contenders.size();
        figures[who][round] = measurement.of(contenders.get(who));
        print("round " + (round + 1), contenders.get(who), unit, figures[who][round]);
      }
    }
    for (int who = 0; who < contenders.size(); who++) {
      result.put(contenders.get(who).name() + unit, Math.round(median(figures[who])));
    }
    if (contenders.size() == 2) {
      double[] ratios =
          IntStream.range(0, ROUNDS)
              .mapToDouble(round -> figures[0][round] / figures[1][round])
              .sorted()
              .toArray();
      result.put(ratio, rounded(median(ratios)));
      result.put(ratio + "Range", List.of(rounded(ratios[0]), rounded(ratios[ROUNDS - 1])));
    }
    return Stream.of(figures).mapToDouble(FlinkBenchmark::median).summaryStatistics();
  }

  private double rowsPerSecond(NamedJob contender) throws Exception {
    FlinkTrial trial = trial(BACKLOG);
    CustomerSales.FIRST_ORDER.set(0);
    try (SalesReader reader = new SalesReader(kafka, trial)) {
      long end;
      try (CommitWatch commits = new CommitWatch(kafka, reader.partitions());
          LocalCluster.RunningJob job = flink.submit(contender.job(), trial)) {
        commits.await(ROWS, job);
        reader.await(ROWS, job, (order, time) -> {});
        end = commits.visibleAt(reader.reached(), job);
      }
      verify(trial, ROWS, reader.digest());
      return ROWS * 1e9 / (end - CustomerSales.FIRST_ORDER.get());
    }
  }

  /**
   * The first orders show that the job has started, and the next second's let it settle. Neither
   * count. A delay begins when its order is due, so that a stalled sender cannot hide a pause.
   */
  private double p99DelayMillis(NamedJob contender) throws Exception {
    String input = BACKLOG + "-" + trials;
    create(input);
    FlinkTrial trial = trial(input);
    int first = 1_000;
    int all = first + RATE * (1 + SECONDS);
    LongStream.Builder delays = LongStream.builder();
    try (SalesReader reader = new SalesReader(kafka, trial);
        OrderFeed feed = new OrderFeed(kafka.connection(), input)) {
      IntStream.range(0, first).forEach(feed::send);
      try (LocalCluster.RunningJob job = flink.submit(contender.job(), trial)) {
        reader.await(first, job, (order, time) -> {});
        long start = System.nanoTime();
        IntToLongFunction due = order -> start + (order - first) * 1_000_000_000L / RATE;
        DaemonThreads.start(
            "steady-orders",
            () -> {
              for (int order = first; order < all; order++) {
                while (due.applyAsLong(order) - System.nanoTime() > 0) {
                  LockSupport.parkNanos(1_000_000);
                }
                feed.send(order);
              }
            });
        reader.await(
            all,
            job,
            (order, time) -> {
              if (order >= first + RATE) {
                delays.add(time - due.applyAsLong(order));
              }
            });
      }
      verify(trial, all, reader.digest());
    }
    long[] sorted = delays.build().sorted().toArray();
    return sorted[(int) Math.ceil(sorted.length * 0.99) - 1] / 1e6;
  }

  /** Fails unless every run on so many orders has written the same, and deletes the sales. */
  private void verify(FlinkTrial trial, int orders, String digest) throws Exception {
    String earlier = digests.computeIfAbsent(orders, any -> digest);
    if (!earlier.equals(digest)) {
      throw new IllegalStateException(
          "The runs disagree. One wrote " + earlier + ". Another wrote " + digest + ".");
    }
    try (Admin admin =
        Admin.create(new HashMap<String, Object>(kafka.connection().clientSettings()))) {
      admin.deleteTopics(List.of(trial.output())).all().get();
    }
  }

  private FlinkTrial trial(String input) throws IOException {
    String name = "trial-" + ++trials;
    FlinkTrial trial =
        new FlinkTrial(
            kafka.connection(), Files.createDirectory(folder.resolve(name)), name, input, STEP);
    create(trial.output());
    new StreamTopics(name).prepare(kafka);
    System.gc();
    return trial;
  }

  private void create(String topic) {
    kafka.create(
        List.of(
            new NewTopic(topic, PARTITIONS, (short) 1)
                .configs(Map.of("file.delete.delay.ms", "0"))));
  }

  private static void print(String round, NamedJob contender, String unit, double figure) {
    System.out.printf("%-8s %-6s %-15s %,10.0f%n", round, contender.name(), unit, figure);
  }

  private static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static double rounded(double value) {
    return Math.round(value * 100) / 100.0;
  }
}
