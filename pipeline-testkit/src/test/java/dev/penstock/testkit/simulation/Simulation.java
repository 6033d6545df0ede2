package dev.penstock.testkit.simulation;

import static java.util.stream.Collectors.toSet;

import dev.penstock.testkit.simulation.HistoryStep.Action;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Plays the histories of a range of seeds, and shrinks those in which library and model disagree.
 * System properties that start with {@code penstock.simulation.} choose what is played.
 */
final class Simulation {
  private static final String PROPERTY = "penstock.simulation.";

  private static final int ENOUGH_FOR_ALL = 120;

  private final long firstSeed = Long.getLong(PROPERTY + "seed", 1);
  private final int threads = Integer.getInteger(PROPERTY + "threads", 1);
  private final int mostFailures = Integer.getInteger(PROPERTY + "failures", 3);
  private final boolean verbose = Boolean.getBoolean(PROPERTY + "verbose");
  private final Pattern only = Pattern.compile(System.getProperty(PROPERTY + "kind", ""));
  private final boolean onPostgres;
  private final int count;

  private final AtomicInteger started = new AtomicInteger();
  private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();
  private final List<String> failures = new CopyOnWriteArrayList<>();

  /** The store is {@code sqlite} or {@code postgres}; its property says how many histories. */
  Simulation(String store, int usualCount) {
    onPostgres = store.equals("postgres");
    count = Integer.getInteger(PROPERTY + store, usualCount);
  }

  /** Returns each disagreement, as the commands of a shrunk history. */
  List<String> run() throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Integer> ended :
          pool.invokeAll(Collections.<Callable<Integer>>nCopies(threads, this::work))) {
        counts.merge("histories", ended.get(), Integer::sum);
      }
    } finally {
      pool.shutdownNow();
    }
    counts.forEach((event, times) -> System.out.printf("%8d  %s%n", times, event));
    System.out.printf(
        "%d histories from seed %d on %s, in %d s: %d disagree with the model.%n",
        counts.get("histories"),
        firstSeed,
        onPostgres ? "PostgreSQL" : "SQLite",
        Duration.ofNanos(System.nanoTime() - start).toSeconds(),
        failures.size());
    return List.copyOf(failures);
  }

  /**
   * The actions, outcomes, twists and kinds that never came up, in a run that could have had all.
   */
  List<String> unplayed() {
    if (count < ENOUGH_FOR_ALL || !only.pattern().isEmpty()) {
      return List.of();
    }
    Set<String> words =
        counts.keySet().stream().flatMap(event -> Stream.of(event.split(" "))).collect(toSet());
    return Stream.<Enum<?>[]>of(
            Action.values(), StepOutcome.values(), Twist.values(), OutputKind.values())
        .flatMap(Stream::of)
        .map(Enum::name)
        .filter(name -> !words.contains(name))
        .toList();
  }

  private int work() throws IOException, SQLException {
    List<OutputKind> kinds =
        Stream.of(OutputKind.values()).filter(kind -> only.matcher(kind.name()).find()).toList();
    int played = 0;
    try (SimulationWorkbench bench = new SimulationWorkbench(onPostgres)) {
      for (int next;
          failures.size() < mostFailures && (next = started.getAndIncrement()) < count;
          played++) {
        play(firstSeed + next, kinds, bench);
      }
    }
    return played;
  }

  private void play(long seed, List<OutputKind> kinds, SimulationWorkbench bench) {
    SimulatedHistory history = new HistoryGenerator(seed, kinds).draw();
    HistoryPlayback playback = new HistoryPlayback(history, bench);
    counts.merge("on " + history.kind(), 1, Integer::sum);
    playback.events.forEach(event -> counts.merge(event, 1, Integer::sum));
    if (verbose) {
      System.out.println("# Seed " + seed + "\n" + playback.script());
    }
    if (playback.fault().isPresent()) {
      SimulatedHistory shrunk =
          history.shrink(each -> new HistoryPlayback(each, bench).fault().equals(playback.fault()));
      HistoryPlayback again = new HistoryPlayback(shrunk, bench);
      String script =
          "# Seed " + seed + "\n" + (again.fault().isPresent() ? again : playback).script();
      System.out.println(script);
      failures.add(script);
    }
  }
}
