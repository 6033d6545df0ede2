package dev.penstock.benchmarks.store;

import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.server.internal.background.BackgroundTasks;
import dev.penstock.server.internal.background.TakeoverGracePeriod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * How many running jobs one server keeps alive. Each sends a heartbeat every five seconds, with a
 * figure of progress, and their number doubles until more than one beat in a hundred is a second
 * late. The server, PostgreSQL and the senders share this machine.
 */
public final class ScaleBenchmark {
  private static final Duration BEAT = Duration.ofSeconds(5);
  private static final int BEATS = 4;
  private static final int SENDERS = 24;
  private static final int FEWEST = 500;

  private final List<AttemptStore.AttemptLease> leases = new ArrayList<>();
  private final ExecutorService senders = Executors.newFixedThreadPool(SENDERS);

  private ScaleBenchmark() {}

  public static void main(String[] args) throws Exception {
    ScaleBenchmark benchmark = new ScaleBenchmark();
    try (DurablePostgres cluster = new DurablePostgres();
        JdbcStore direct = (JdbcStore) JdbcControlPlane.builder(cluster.create("ours")).open()) {
      System.out.println(cluster.describe());
      String secret = AccessToken.newSecret();
      direct
          .tokens()
          .create("fleet", AccessToken.Role.WORKER, TokenScope.STORE, UniqueIds.digest(secret));
      WorkerSettings settings =
          WorkerSettings.fromEnvironment(Map.of("PIPELINE_HOME", cluster.folder().toString()));
      TakeoverGracePeriod vigil = new TakeoverGracePeriod(TakeoverGracePeriod.GRACE);
      try (StoreServer server =
              new StoreServer(
                  vigil.over(direct),
                  settings,
                  new ListenOptions(
                      ListenOptions.LOOPBACK, 0, Optional.empty(), ListenOptions.RATE));
          BackgroundTasks chores = new BackgroundTasks(vigil.over(direct), settings, vigil);
          ControlPlane served = HttpControlPlane.builder(server.url().toString(), secret).open()) {
        benchmark.measure(direct.workers(), RuntimeStore.of(served).workers(), settings.worker());
      }
    } finally {
      benchmark.senders.shutdownNow();
    }
  }

  private void measure(AttemptStore direct, AttemptStore served, WorkerIdentity worker)
      throws Exception {
    open(direct, worker, FEWEST);
    List<Double> overHttp = new ArrayList<>();
    List<Double> overJdbc = new ArrayList<>();
    for (int round = -12; round < 5; round++) {
      overHttp.add(rate(served));
      overJdbc.add(rate(direct));
    }
    overHttp.subList(0, 12).clear();
    overJdbc.subList(0, 12).clear();
    int held = 0;
    for (int runs = FEWEST; ; runs *= 2) {
      open(direct, worker, runs);
      double late = lateness(served, BEAT, BEATS);
      System.out.printf(
          Locale.ROOT, "%,d runs: 99 of 100 heartbeats are answered within %.0f ms%n", runs, late);
      if (late > 1_000) {
        break;
      }
      held = runs;
    }
    System.out.println(
        JsonCodec.write(
            new JsonObject()
                .with("runsHeld", held)
                .with("heartbeatsPerSecond", Math.round(SummaryStatistics.median(overHttp)))
                .with("shareOfJdbc", SummaryStatistics.ratio(overHttp, overJdbc))));
  }

  private void open(AttemptStore direct, WorkerIdentity worker, int runs) {
    Definition definition =
        Definition.builder("fleet", "benchmarks").lease(Duration.ofHours(1)).build();
    while (leases.size() < runs) {
      RunOptions ask =
          ((DefaultRunRequest) RunRequest.builder(definition).key(UniqueIds.next()).build()).ask();
      LaunchCommand launch =
          new LaunchCommand(
              UniqueIds.next(),
              UniqueIds.next(),
              ((LoadedDefinition) definition).spec(),
              "/",
              ask,
              List.of(),
              worker,
              LaunchOrigin.NONE);
      leases.add(new AttemptStore.AttemptLease(direct.launch(launch).run().runId(), 1));
    }
  }

  /** Heartbeats a second, sent with no pause. */
  private double rate(AttemptStore workers) throws Exception {
    long start = System.nanoTime();
    double unused = lateness(workers, Duration.ZERO, BEATS);
    return leases.size() * BEATS / ((System.nanoTime() - start) / 1e9);
  }

  /**
   * The 99th percentile, in milliseconds from when each was due, so that a queue of senders counts.
   */
  private double lateness(AttemptStore workers, Duration every, int beats) throws Exception {
    int total = leases.size() * beats;
    double[] late = new double[total];
    AtomicInteger next = new AtomicInteger();
    long start = System.nanoTime();
    Callable<Boolean> sender =
        () -> {
          for (int beat; (beat = next.getAndIncrement()) < total; ) {
            long due = start + every.toNanos() * beat / leases.size();
            while (due - System.nanoTime() > 0) {
              LockSupport.parkNanos(due - System.nanoTime());
            }
            AttemptProgress progress =
                new AttemptProgress(
                    Map.of("rows", (long) beat), List.of(), Optional.empty(), Optional.empty());
            if (workers.renew(leases.get(beat % leases.size()), progress)
                != AttemptStore.LeaseRenewal.HELD) {
              throw new IllegalStateException("A lease was lost.");
            }
            late[beat] = (System.nanoTime() - due) / 1e6;
          }
          return true;
        };
    for (Future<Boolean> done : senders.invokeAll(Collections.nCopies(SENDERS, sender))) {
      done.get();
    }
    Arrays.sort(late);
    return late[total * 99 / 100];
  }
}
