package dev.penstock.flink.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.flink.crash.FlinkCrashCase.CrashKind;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.support.PostgresServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails, kills and freezes Flink jobs at every stage, with real sinks and a PostgreSQL store. */
@Tag("long")
@Tag("crash")
class FlinkCrashTest {
  private static final long SEED = Long.getLong("penstock.crash.seed", 1);
  private static final Pattern ONLY =
      Pattern.compile(System.getProperty("penstock.crash.only", ""));

  /** How many streams of each sink run at once. */
  private static final Map<CountingJob.OutputKind, Integer> LANES =
      Map.of(
          CountingJob.OutputKind.KAFKA,
          4,
          CountingJob.OutputKind.FILES,
          3,
          CountingJob.OutputKind.ICEBERG,
          1);

  static {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache", "error");
  }

  @TempDir Path root;

  @Test
  void s1AfterATaskHasFailedEachRowAppearsOnceAndTheStoreAgrees() throws Exception {
    play(CrashKind.TASK);
  }

  @Test
  void s1AfterAKillEachRowAppearsOnceAndTheStoreAgrees() throws Exception {
    play(CrashKind.KILL);
  }

  @Test
  void s2AFrozenJobThatWakesAddsNothingAndLeavesItsSuccessorAlone() throws Exception {
    play(CrashKind.FREEZE);
  }

  private void play(CrashKind kind) throws Exception {
    List<List<FlinkCrashCase>> lanes = lanes(chosen(kind));
    int count = lanes.stream().mapToInt(List::size).sum();
    Assumptions.assumeTrue(count > 0, "No such case was chosen.");
    String database = "crash_" + UUID.randomUUID().toString().substring(0, 8);
    PostgresServer.execute("postgres", "CREATE DATABASE " + database);
    String url = PostgresServer.url(database);
    List<String> failures = new CopyOnWriteArrayList<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    try (RuntimeStore store = RuntimeStore.of(JdbcControlPlane.builder(url).open());
        SharedHosts hosts = new SharedHosts(kind, lanes.size(), () -> new HostProcess(root, url))) {
      List<Callable<Void>> players = new ArrayList<>();
      for (List<FlinkCrashCase> cases : lanes) {
        players.add(
            () -> {
              try (CrashLane lane = new CrashLane(root, store.streams(), hosts)) {
                for (FlinkCrashCase crash : cases) {
                  play(crash, lane, failures);
                }
              } finally {
                hosts.arriveAndDeregister();
              }
              return null;
            });
      }
      for (Future<Void> played : threads.invokeAll(players)) {
        played.get();
      }
    } finally {
      threads.shutdownNow();
    }
    System.out.printf("Played %d %s cases: %d failed%n", count, kind, failures.size());
    assertThat(failures).isEmpty();
  }

  private static void play(FlinkCrashCase crash, CrashLane lane, List<String> failures)
      throws Exception {
    try {
      lane.play(crash);
      System.out.println("Passed " + crash);
    } catch (Exception | AssertionError e) {
      System.out.println("Failed " + crash);
      e.printStackTrace(System.out);
      failures.add(crash + ": " + e);
      lane.close();
    }
  }

  private static List<FlinkCrashCase> chosen(CrashKind kind) {
    List<FlinkCrashCase> all = new ArrayList<>();
    Stream.of(CrashKind.values()).forEach(each -> all.addAll(FlinkCrashCase.all(each)));
    assertThat(all).hasSizeGreaterThanOrEqualTo(100).doesNotHaveDuplicates();
    Collections.shuffle(all, new Random(SEED));
    return all.stream()
        .filter(crash -> ONLY.matcher(crash.toString()).find())
        .limit(Integer.getInteger("penstock.crash.cases", all.size()))
        .filter(crash -> crash.kind() == kind)
        .toList();
  }

  /** Gives each lane about as many crashes, and first those that need a new stream. */
  private static List<List<FlinkCrashCase>> lanes(List<FlinkCrashCase> cases) {
    List<List<FlinkCrashCase>> all = new ArrayList<>();
    for (CountingJob.OutputKind sink : CountingJob.OutputKind.values()) {
      List<List<FlinkCrashCase>> own =
          Stream.<List<FlinkCrashCase>>generate(ArrayList::new).limit(LANES.get(sink)).toList();
      cases.stream()
          .filter(crash -> crash.sink() == sink)
          .sorted(
              Comparator.comparing(
                      (FlinkCrashCase crash) -> crash.phase() != FlinkCrashCase.JobPhase.NEW)
                  .thenComparing(crash -> -crash.stages().size()))
          .forEach(
              crash ->
                  Collections.min(own, Comparator.comparing(FlinkCrashTest::crashes)).add(crash));
      own.stream().filter(lane -> !lane.isEmpty()).forEach(all::add);
    }
    return all;
  }

  private static int crashes(List<FlinkCrashCase> lane) {
    return lane.stream().mapToInt(crash -> crash.stages().size()).sum();
  }
}
