package dev.penstock.benchmarks.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.broker.EmbeddedKafka;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Has each contender work through the same backlog in turn, on one broker in a child JVM. A run is
 * timed from its first record to the commit of its last, so that joining a group and opening a
 * store do not count. The arguments are the number of rows, the number of rounds, and the commit
 * interval in milliseconds. The last line is JSON.
 */
public final class StreamBenchmark {
  private static final int PARTITIONS = 4;
  private static final String INPUT = "orders";
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final KafkaCluster cluster;
  private final Admin admin;
  private final Path folder;
  private final long rows;
  private final Duration step;
  private final Set<String> answers = new HashSet<>();
  private int trials;

  /** The CPU time is that of this JVM, and includes the start. */
  private record Timing(long nanos, long cpuNanos) {}

  private interface Starter {
    Contender start(Trial trial) throws Exception;
  }

  private StreamBenchmark(
      KafkaCluster cluster, Admin admin, Path folder, long rows, Duration step) {
    this.cluster = cluster;
    this.admin = admin;
    this.folder = folder;
    this.rows = rows;
    this.step = step;
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    long rows = args.length > 0 ? Long.parseLong(args[0]) : 1_500_000;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
    Duration step = Duration.ofMillis(args.length > 2 ? Long.parseLong(args[2]) : 250);
    Path folder = Files.createTempDirectory("stream-benchmark");
    Process broker =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                System.getProperty("java.class.path"),
                EmbeddedKafka.class.getName(),
                folder.resolve("kafka").toString(),
                "0")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      String address = requireNonNull(broker.inputReader(UTF_8).readLine(), "Kafka did not start.");
      KafkaConnection connection =
          KafkaConnection.of(
              new NamedConnections(Map.of(), Map.of("PIPELINE_CONNECTION_MAIN", address)), "main");
      try (KafkaCluster cluster = new KafkaCluster(connection);
          Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address))) {
        System.out.println(
            JsonCodec.write(
                new StreamBenchmark(cluster, admin, folder, rows, step).measure(rounds)));
      }
    } finally {
      broker.destroyForcibly().waitFor();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private Map<String, Object> measure(int rounds) throws Exception {
    create(INPUT);
    load(INPUT, 0, rows);
    List<String> names = List.of("plain", "handWritten", "kafkaStreams");
    List<Starter> starters =
        List.of(PenstockContender::new, HandWrittenLoop::new, KafkaStreamsContender::new);
    double[][] speeds = new double[names.size()][rounds];
    for (int round = -1; round < rounds; round++) {
      for (int turn = 0; turn < names.size(); turn++) {
        int who = Math.floorMod(round + turn, names.size());
        Timing timing = time(starters.get(who));
        double speed = rows * 1e9 / timing.nanos();
        System.out.printf(
            "%-8s %-13s %,10.0f rows/s %,7d ns of CPU a row%n",
            round < 0 ? "warm-up" : "round " + (round + 1),
            names.get(who),
            speed,
            timing.cpuNanos() / rows);
        if (round >= 0) {
          speeds[who][round] = speed;
        }
      }
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("rows", rows);
    result.put("stepMillis", step.toMillis());
    IntStream.range(0, names.size())
        .forEach(
            who ->
                result.put(
                    names.get(who) + "RowsPerSecond",
                    Math.round(median(DoubleStream.of(speeds[who])))));
    result.put("plainVsHandWritten", ratio(speeds[0], speeds[1]));
    result.put("plainVsKafkaStreams", ratio(speeds[0], speeds[2]));
    measureHeap(result);
    return result;
  }

  private Timing time(Starter starter) throws Exception {
    AtomicLong began = new AtomicLong();
    Trial trial =
        trial(
            INPUT,
            () -> {
              if (began.get() == 0) {
                began.set(System.nanoTime());
              }
            });
    System.gc();
    Duration cpu = cpuTime();
    Timing took;
    try (Contender contender = starter.start(trial)) {
      await(contender, rows);
      took = new Timing(System.nanoTime() - began.get(), cpuTime().minus(cpu).toNanos());
    }
    answers.add(digest(trial.output()) + ", and in dead letters " + digest(trial.letters()));
    if (answers.size() > 1) {
      throw new IllegalStateException("The contenders disagree: " + answers);
    }
    admin.deleteTopics(List.of(trial.output(), trial.letters())).all().get();
    return took;
  }

  /**
   * The live heap of one stream when it has caught up, after some rows and after ten times as many.
   */
  private void measureHeap(Map<String, Object> result) throws Exception {
    long few = rows / 5;
    create("more-orders");
    load("more-orders", 0, few);
    try (Contender contender = new PenstockContender(trial("more-orders", () -> {}))) {
      await(contender, few);
      double before = liveMegabytes();
      load("more-orders", few, 10 * few);
      await(contender, 10 * few);
      double after = liveMegabytes();
      result.put("heapRows", few);
      result.put("heapMegabytes", rounded(before));
      result.put("heapMegabytesAtTenfold", rounded(after));
      result.put("heapTenfoldRatio", rounded(after / before));
    }
  }

  private Trial trial(String input, Runnable handled) {
    Trial trial = new Trial(cluster, folder, "trial-" + ++trials, input, step, handled);
    create(trial.output());
    new StreamTopics(trial.name()).prepare(cluster);
    return trial;
  }

  private void create(String topic) {
    cluster.create(
        List.of(
            new NewTopic(topic, PARTITIONS, (short) 1)
                .configs(Map.of("file.delete.delay.ms", "0"))));
  }

  private void load(String topic, long from, long to) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            cluster.connection().bootstrapServers(),
            "batch.size",
            131_072,
            "linger.ms",
            100);
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (long id = from; id < to; id++) {
        Future<?> unused =
            producer.send(
                new ProducerRecord<>(
                    topic, Long.toString(id).getBytes(UTF_8), OrderWork.order(id)));
      }
    }
  }

  /**
   * The number of committed records, and a checksum of their keys and values that ignores their
   * order.
   */
  private String digest(String topic) {
    while (!cluster.ends(List.of(topic)).equals(cluster.logEnds(List.of(topic)))) {
      LockSupport.parkNanos(5_000_000);
    }
    LongSummaryStatistics sums = new LongSummaryStatistics();
    try (RangeReader reader = new RangeReader(cluster, LIMIT)) {
      Positions.flat(cluster.ends(List.of(topic)))
          .forEach(
              (partition, end) ->
                  reader.read(
                      partition,
                      0,
                      end,
                      record -> {
                        CRC32C checksum = new CRC32C();
                        checksum.update(record.key());
                        checksum.update(record.value());
                        sums.accept(checksum.getValue());
                      }));
    }
    return sums.getCount() + " records with the checksum " + sums.getSum();
  }

  private static void await(Contender contender, long records) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (contender.committed() < records) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("A contender did not finish within " + LIMIT + ".");
      }
      Thread.sleep(5);
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }

  private static double liveMegabytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }

  /** The median of the rounds' ratios. */
  private static double ratio(double[] ours, double[] theirs) {
    return rounded(
        median(IntStream.range(0, ours.length).mapToDouble(round -> ours[round] / theirs[round])));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static double rounded(double value) {
    return Math.round(value * 100) / 100.0;
  }
}
