package dev.penstock.controlplane.internal.jdbc.pool;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The places of one pool, in one transaction. Only {@link #take} gives out a place, under the
 * pool's lock. The other methods take no lock, and only spare workers launches that would have to
 * wait.
 */
public final class PoolPlaces {
  /**
   * How long backfills leave a place for a run that has asked. It outlasts an orchestrator's usual
   * pause between retries.
   */
  private static final Duration PRIORITY = Duration.ofMinutes(10);

  /** How long a worker has to launch a run before the place is offered to another. */
  private static final Duration PROMISE = Duration.ofSeconds(15);

  /** How long a launch that keeps asking keeps its turn after it last did. */
  private static final Duration TURN = Duration.ofSeconds(10);

  private static final int MAX_WAITERS_SHOWN = 100;

  private final StoreTx tx;
  private final String name;
  private final int size;

  PoolPlaces(StoreTx tx, String name, int size) {
    this.tx = tx;
    this.name = name;
    this.size = size;
  }

  /** Finds a definition's pool. One that the policy has dropped since no longer limits anything. */
  public static Optional<PoolPlaces> of(StoreTx tx, PipelineSpec spec) {
    return spec.limits()
        .pool()
        .flatMap(
            pool ->
                Optional.ofNullable(PolicyRepository.review(tx).rules().pools().get(pool))
                    .map(size -> new PoolPlaces(tx, pool, size)));
  }

  /**
   * Takes a place for the run's next attempt, or else leaves the run WAITING. The caller has locked
   * the run.
   *
   * @param launchId is the same each time that one launch asks
   */
  public boolean take(RunRow run, String launchId) {
    tx.lock(PoolRepository.LOCK, List.of(name));
    List<PoolEntry> holders = holders(run.runId());
    int free = size - holders.size() - goingBefore(run).size();
    for (PoolEntry holder : holders) {
      if (free <= 0 && endIfDead(holder)) {
        free++;
      }
    }
    if (free <= 0) {
      await(run);
      PoolRepository.noteAsk(tx, run, launchId, tx.now() + EpochMicros.of(TURN));
      return false;
    }
    PoolRepository.sweep(
        tx,
        name,
        Stream.concat(Stream.of(run), holders.stream().map(PoolEntry::run))
            .map(RunRow::runId)
            .toList());
    PoolRepository.save(tx, run, name, PoolEntry.PlaceState.HOLDING, 0);
    return true;
  }

  /** Sets a place aside for a run that a worker is about to get, or else leaves the run WAITING. */
  public boolean promise(RunRow run) {
    if (!hasRoom(run.runId(), goingBefore(run))) {
      await(run);
      return false;
    }
    // A run that its worker cannot launch is offered again and again, and must let others in
    // between.
    Duration lease = RunRepository.definition(tx, run).limits().lease();
    long time = Math.min(EpochMicros.of(PROMISE), EpochMicros.of(lease) / 2);
    PoolRepository.save(tx, run, name, PoolEntry.PlaceState.PROMISED, tx.now() + time);
    return true;
  }

  /** Whether a further run of a backfill could start now. */
  public boolean hasRoomForBackfill() {
    return hasRoom("", outrankingBackfills());
  }

  public String waitingText() {
    return StartHolds.pool(name);
  }

  PoolStore.PoolStatus status() {
    List<PoolEntry> holders = liveHolders("");
    List<PoolEntry> waiters =
        PoolRepository.entries(
            tx, name, PoolEntry.PlaceState.WAITING, 0, PoolEntry::waitsForPool, Integer.MAX_VALUE);
    return new PoolStore.PoolStatus(
        name,
        size,
        holders.size(),
        waiters.size(),
        visible(holders, holders.size()),
        visible(waiters, MAX_WAITERS_SHOWN));
  }

  /**
   * Whether a place is left after the holders, the runs that go before, and those with a promise.
   */
  private boolean hasRoom(String runId, List<PoolEntry> before) {
    long taken =
        Stream.of(
                liveHolders(runId),
                before,
                current(
                    PoolEntry.PlaceState.PROMISED,
                    entry -> entry.isPromised(tx.now()) && !entry.run().runId().equals(runId)))
            .flatMap(List::stream)
            .map(entry -> entry.run().runId())
            .distinct()
            .count();
    return taken < size;
  }

  /** Finds the runs for which this one has to leave a place. */
  private List<PoolEntry> goingBefore(RunRow run) {
    if (run.backfillId().isPresent()) {
      return outrankingBackfills();
    }
    long since = PoolRepository.waitingSince(tx, run).orElse(Long.MAX_VALUE);
    return current(PoolEntry.PlaceState.WAITING, entry -> entry.isQueuedBefore(since, tx.now()));
  }

  private List<PoolEntry> outrankingBackfills() {
    return Stream.of(PoolEntry.PlaceState.WAITING, PoolEntry.PlaceState.PROMISED)
        .flatMap(state -> current(state, entry -> entry.outranksBackfills(tx.now())).stream())
        .toList();
  }

  private List<PoolEntry> current(PoolEntry.PlaceState state, Predicate<PoolEntry> test) {
    return PoolRepository.entries(tx, name, state, tx.now(), test, size);
  }

  private List<PoolEntry> liveHolders(String except) {
    return holders(except).stream()
        .filter(entry -> !entry.run().hasExpired(tx.lapsedBy()))
        .toList();
  }

  private List<PoolEntry> holders(String except) {
    return PoolRepository.entries(
            tx,
            name,
            PoolEntry.PlaceState.HOLDING,
            0,
            entry -> !entry.run().runId().equals(except),
            Integer.MAX_VALUE)
        .stream()
        .filter(
            entry ->
                entry.holds(tx.now(), RunRepository.definition(tx, entry.run()).limits().lease()))
        .toList();
  }

  /**
   * Ends an attempt whose lease has run out, since its worker could otherwise wake up and renew the
   * lease. Waiting for the run's row could deadlock, so a run that is locked counts as alive.
   */
  private boolean endIfDead(PoolEntry holder) {
    if (!holder.run().hasExpired(tx.lapsedBy())) {
      return false;
    }
    Optional<RunRow> dead =
        RunRepository.lockIfFree(tx, holder.run().runId())
            .filter(run -> run.hasExpired(tx.lapsedBy()));
    dead.ifPresent(
        run ->
            new RunTransitions(tx, run)
                .loseAttempt(RunRepository.definition(tx, run).limits().maxAttempts()));
    return dead.isPresent();
  }

  private void await(RunRow run) {
    PoolRepository.save(
        tx, run, name, PoolEntry.PlaceState.WAITING, tx.now() + EpochMicros.of(PRIORITY));
    new RunTransitions(tx, run).await(List.of(waitingText()));
  }

  private List<PoolStore.PooledRun> visible(List<PoolEntry> entries, int limit) {
    return entries.stream()
        .filter(entry -> tx.caller().scope().covers(entry.run().pipelineId()))
        .limit(limit)
        .map(
            entry ->
                new PoolStore.PooledRun(
                    entry.run().runId(),
                    entry.run().pipelineId(),
                    EpochMicros.toInstant(entry.since())))
        .toList();
  }
}
