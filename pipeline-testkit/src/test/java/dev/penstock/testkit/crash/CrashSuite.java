package dev.penstock.testkit.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills and freezes real workers at every step of the protocol. By default it plays a seeded slice;
 * the profile {@code long} plays every case.
 */
public abstract class CrashSuite {
  private static final long SEED = Long.getLong("penstock.crash.seed", 1);
  private static final Pattern ONLY =
      Pattern.compile(System.getProperty("penstock.crash.only", ""));

  /** More than there are processors, since a frozen worker keeps others waiting. */
  private static final int AT_ONCE = 2 * Runtime.getRuntime().availableProcessors();

  private final List<CrashWorkload> workloads;
  private final int slice;

  @TempDir Path root;
  private WorkerJvm jvm;

  /**
   * Plays on one kind of table.
   *
   * @param kinds the names of some of {@link CrashWorkload.Kind}
   * @param slice how many cases a normal build plays
   */
  protected CrashSuite(CrashTables tables, List<String> kinds, int slice) {
    workloads =
        kinds.stream()
            .map(kind -> new CrashWorkload(CrashWorkload.Kind.valueOf(kind), tables))
            .toList();
    this.slice = Integer.getInteger("penstock.crash.cases", slice);
  }

  @Test
  protected void readersSeeOnlyWholeGatedOutputAndNothingNeedsRepair() throws Exception {
    jvm = new WorkerJvm(root);
    List<CrashCase> cases = cases();
    assertThat(cases).isNotEmpty();
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    List<String> failures = new ArrayList<>();
    try {
      List<Callable<Optional<String>>> plays =
          cases.stream().<Callable<Optional<String>>>map(crash -> () -> play(crash)).toList();
      for (Future<Optional<String>> played : threads.invokeAll(plays)) {
        played.get().ifPresent(failures::add);
      }
    } finally {
      threads.shutdownNow();
    }
    System.out.printf(
        "Played %d crash cases with seed %d: %d failed%n", cases.size(), SEED, failures.size());
    assertThat(failures).isEmpty();
  }

  private List<CrashCase> cases() throws IOException, InterruptedException {
    Random random = new Random(SEED);
    List<CrashCase> cases = new ArrayList<>();
    for (CrashWorkload workload : workloads) {
      try (CrashScenario scene =
          new CrashScenario(jvm, workload, true, Files.createTempDirectory(root, "steps"))) {
        List<String> steps = scene.steps();
        System.out.println(workload + ": " + steps);
        cases.addAll(CrashCase.all(workload, steps, random));
      }
    }
    assertThat(cases).hasSizeGreaterThanOrEqualTo(100 * workloads.size());
    Collections.shuffle(cases, random);
    // Each step comes once before any comes again, so that a slice reaches as many as it can.
    Map<String, Integer> seen = new HashMap<>();
    Map<CrashCase, Integer> turns = new HashMap<>();
    cases.removeIf(crash -> !ONLY.matcher(crash.toString()).find());
    cases.forEach(crash -> turns.put(crash, seen.merge(crash.step(), 1, Integer::sum)));
    return cases.stream().sorted(Comparator.comparing(turns::get)).limit(slice).toList();
  }

  private Optional<String> play(CrashCase crash) throws IOException {
    try (CrashScenario scene =
        new CrashScenario(
            jvm, crash.workload(), crash.onPostgres(), Files.createTempDirectory(root, "case"))) {
      scene.play(crash);
      System.out.println("Passed " + crash);
      return Optional.empty();
    } catch (Exception | AssertionError e) {
      System.out.println("Failed " + crash);
      e.printStackTrace(System.out);
      return Optional.of(crash + ": " + e);
    }
  }
}
