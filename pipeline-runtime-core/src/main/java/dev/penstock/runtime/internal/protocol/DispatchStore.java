package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import java.util.Optional;
import java.util.Set;

/**
 * Offers workers the runs that the store opens for schedules and backfills. An offer only spares
 * other workers a wasted launch for a while; the claim still decides who runs it.
 */
public interface DispatchStore {
  /** Finds a run with its definition, or throws a {@link PipelineException} if it is unknown. */
  LaunchableRun order(String runId);

  /** Opens runs for firings that are due and for triggers, and returns how many. */
  int openDue();

  /** Makes READY those waiting runs that now may start, and returns how many. */
  int wake(RunQueue queue);

  /**
   * Offers the oldest run that is due. A backfill opens its next run here.
   *
   * @param busy the runs that the caller is launching
   */
  RunOffer offer(RunQueue queue, Set<String> busy);

  /** Records that a run has ended and needs no further launch. */
  void settle(String runId);

  /** Lets an offered run be offered again at once. */
  void release(String runId);

  /**
   * Opens a run in place of one whose output is stale, or finds the one that is open; empty if its
   * output has been replaced meanwhile.
   */
  Optional<LaunchableRun> refresh(String runId, String reason);

  /**
   * Selects the runs of one backfill, or else those of schedules.
   *
   * @param pipelines empty for all
   * @param forWorkers whether the backfills of deployed definitions are meant too. Such a queue,
   *     and any schedule's through a server, offers only runs whose definition was deployed
   */
  record RunQueue(Optional<String> backfillId, Set<String> pipelines, boolean forWorkers) {}

  /**
   * The answer to a worker.
   *
   * @param more whether a run is under way or held, and so may yet be offered
   */
  record RunOffer(Optional<LaunchableRun> order, boolean more) {}
}
