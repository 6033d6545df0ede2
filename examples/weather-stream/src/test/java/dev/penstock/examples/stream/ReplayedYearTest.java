package dev.penstock.examples.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.examples.stream.demo.ReadingFeed;
import dev.penstock.examples.stream.demo.ReadingFeed.StationMessage;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.KafkaServer;
import dev.penstock.testkit.internal.harness.TestThreads;
import dev.penstock.testkit.internal.rows.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Replays real readings from three airports in 2013, if {@code penstock.shared} says where they
 * are. The stream runs in child JVMs, which are killed while the readings arrive.
 */
@Tag("long")
class ReplayedYearTest {
  private static final String SHARED = System.getProperty("penstock.shared", "");
  private static final int KILLS = 8;
  private static final int MESSAGES_AT_ONCE = 200;

  @TempDir Path home;
  private final Random random = new Random(1);
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void eachDayHasTheFiguresOfTheFile() throws Exception {
    assumeTrue(!SHARED.isEmpty(), "penstock.shared is not set");
    Path csv = Path.of(SHARED, "data", "weather.csv");
    List<StationMessage> readings = ReadingFeed.read(csv);
    SortedMap<LocalDate, Map<String, List<Double>>> expected = temperatures(csv);
    // Only a later reading takes the watermark past the file's last day.
    List<StationMessage> newYear =
        Stream.of("EWR", "JFK", "LGA")
            .map(
                station ->
                    new StationMessage(
                        station,
                        Instant.MAX,
                        "{\"station\":\""
                            + station
                            + "\",\"time\":\"2014-01-02T00:00:00Z\",\"fahrenheit\":32}"))
            .toList();

    try (KafkaServer kafka = KafkaServer.start(0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.address()));
        ControlPlane store =
            JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve("store.db")).open()) {
      admin
          .createTopics(
              List.of(
                  new NewTopic("readings", 2, (short) 1),
                  new NewTopic("observations", 3, (short) 1)))
          .all()
          .get();
      Map<String, String> variables =
          Map.of(
              "PIPELINE_HOME",
              home.toString(),
              "PIPELINE_CONNECTION_MAIN",
              "kafka://" + kafka.address());
      PipelineRuntime runtime = PipelineRuntime.builder(store).variables(variables).build();
      StreamStore streams = RuntimeStore.of(store).streams();
      Queue<StationMessage> unsent = new ArrayDeque<>(readings);
      Queue<LocalDate> unsummed = new ArrayDeque<>(expected.keySet());

      for (int kill = 1; kill <= KILLS; kill++) {
        Process stream = startStream(variables);
        send(kafka, unsent, 1);
        awaitRead(streams, stream, readings.size() - unsent.size());
        while (unsent.size() > readings.size() * (KILLS + 1 - kill) / (KILLS + 1)) {
          send(kafka, unsent, 1 + random.nextInt(2 * MESSAGES_AT_ONCE));
        }
        // The kill comes at some point of the work on the readings that were just sent.
        LockSupport.parkNanos(random.nextInt(250_000_000));
        assertThat(stream.destroyForcibly().onExit().join().exitValue()).isEqualTo(128 + 9);

        // The days that the stream has passed are summed up now, and the next one has to wait.
        RunResult day = sumUp(runtime, unsummed.element(), false);
        while (day.exitCode() == ExitCode.OK) {
          unsummed.remove();
          day = sumUp(runtime, unsummed.element(), false);
        }
        assertThat(day.exitCode()).as(day.summary()).isEqualTo(ExitCode.WAITING);
      }
      assertThat(unsummed).hasSizeLessThan(expected.size() / 2);
      Process stream = startStream(variables);
      unsent.addAll(newYear);
      send(kafka, unsent, unsent.size());
      awaitRead(streams, stream, readings.size() + newYear.size());
      for (LocalDate date : unsummed) {
        RunResult day = sumUp(runtime, date, true);
        assertThat(day.exitCode()).as(day.summary()).isEqualTo(ExitCode.OK);
      }
      assertThat(streams.status("weather-stream").totals().letters())
          .as("the impossible wind of 12 February")
          .isEqualTo(1);
    }
    assertThat(expected).hasSize(364);
    for (var day : expected.entrySet()) {
      assertSummary(day.getKey(), day.getValue());
    }
  }

  /**
   * The temperatures in Fahrenheit by day and station, from the file's own columns for the date.
   */
  private static SortedMap<LocalDate, Map<String, List<Double>>> temperatures(Path csv)
      throws IOException {
    SortedMap<LocalDate, Map<String, List<Double>>> days = new TreeMap<>();
    List<String> lines = Files.readAllLines(csv);
    assertThat(lines.get(0))
        .startsWith("origin,year,month,day,hour,temp,dewp,humid,wind_dir,wind_speed,");
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", -1);
      if (!cells[5].equals("NA")
          && (cells[9].equals("NA") || Double.parseDouble(cells[9]) <= 200)) {
        days.computeIfAbsent(
                LocalDate.of(
                    Integer.parseInt(cells[1]),
                    Integer.parseInt(cells[2]),
                    Integer.parseInt(cells[3])),
                day -> new TreeMap<>())
            .computeIfAbsent(cells[0], station -> new ArrayList<>())
            .add(Double.parseDouble(cells[5]));
      }
    }
    return days;
  }

  private static RunResult sumUp(PipelineRuntime runtime, LocalDate day, boolean wait) {
    Definition daily = Definition.load(Path.of("daily.yaml"));
    return runtime.execute(
        RunRequest.builder(daily).date(day).waitUntilReady(wait).build(), DailySummary::run);
  }

  private void assertSummary(LocalDate day, Map<String, List<Double>> stations) throws IOException {
    List<String[]> rows =
        Files.readAllLines(
                home.resolve("assets/weather.summary/current/date=" + day + "/summary.csv"))
            .stream()
            .skip(1)
            .map(line -> line.replace("\"", "").split(",", -1))
            .toList();
    assertThat(rows.stream().map(row -> row[0]))
        .as("stations of %s", day)
        .containsExactlyElementsOf(stations.keySet());
    for (String[] row : rows) {
      DoubleSummaryStatistics fahrenheit =
          stations.get(row[0]).stream().mapToDouble(it -> it).summaryStatistics();
      assertThat(Long.parseLong(row[1]))
          .as("readings of %s on %s", row[0], day)
          .isEqualTo(fahrenheit.getCount());
      assertThat(Stream.of(row).skip(2).mapToDouble(Double::parseDouble).toArray())
          .as("figures of %s on %s", row[0], day)
          .containsExactly(
              DoubleStream.of(fahrenheit.getMin(), fahrenheit.getAverage(), fahrenheit.getMax())
                  .map(it -> (it - 32) / 1.8)
                  .toArray(),
              within(0.00501));
    }
  }

  /** Starts the example's stream, with a short lease so that a successor need not wait long. */
  private Process startStream(Map<String, String> variables) throws IOException {
    Files.copy(
        Path.of("observations.odcs.yaml"),
        home.resolve("observations.odcs.yaml"),
        StandardCopyOption.REPLACE_EXISTING);
    Path definition =
        Files.writeString(
            home.resolve("stream.yaml"),
            Files.readString(Path.of("stream.yaml")) + "runtime_config: {lease: 2s}\n");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + home,
            "-cp",
            System.getProperty("java.class.path"),
            WeatherStream.class.getName(),
            "--pipeline.definition=" + definition,
            "--pipeline.wait=true");
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    builder.environment().putAll(variables);
    Process process =
        builder
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("stream.log").toFile())
            .start();
    processes.add(process);
    return process;
  }

  private void awaitRead(StreamStore streams, Process stream, long records) {
    TestThreads.await(
        "the stream has read " + records + " records",
        () -> {
          assertThat(stream.isAlive())
              .as(() -> FileTrees.text(home.resolve("stream.log")))
              .isTrue();
          return streams.list().stream().anyMatch(status -> status.position().total() == records);
        });
  }

  private static void send(KafkaServer kafka, Queue<StationMessage> unsent, int count)
      throws Exception {
    ReadingFeed.send(
        kafka.address(), "readings", Stream.generate(unsent::remove).limit(count).toList());
  }
}
