package dev.penstock.runtime.internal.attempt;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends an attempt's heartbeats. Each one renews the lease and reports progress, and its reply
 * stops the job if the run was cancelled or taken over.
 */
final class LeaseHeartbeat implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  /** Bounds how long a cancel goes unnoticed under a long lease. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  private static final int MAX_FIGURES = 100;
  private static final int MAX_NAME = 64;

  private final ClaimedAttempt claim;
  private final AttemptStore attempts;
  private final StopSignal stop;
  private final RuntimeMeters meters;
  private final Map<String, Long> progress = new ConcurrentHashMap<>();
  private final DatasetAccessLog datasets = new DatasetAccessLog();
  private final UsageRecorder usage = new UsageRecorder();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile long renewedAt = System.nanoTime();
  private volatile boolean lost;

  LeaseHeartbeat(
      ClaimedAttempt claim, AttemptStore attempts, StopSignal stop, RuntimeMeters meters) {
    this.claim = claim;
    this.attempts = attempts;
    this.stop = stop;
    this.meters = meters;
  }

  /** Makes the thread that sends the heartbeats. The caller starts it. */
  Thread thread() {
    return DaemonThreads.make("heartbeat", this::renewUntilClosed);
  }

  void progress(String name, long value) {
    if (progress.replace(name, value) != null) {
      return;
    }
    if (name.isBlank()
        || !SafeText.isStorable(name)
        || name.length() > MAX_NAME
        || progress.size() >= MAX_FIGURES) {
      throw PipelineException.invalid(
          "Cannot record that progress: a run has at most %s figures, with names of 1 to %s characters."
              .formatted(MAX_FIGURES, MAX_NAME));
    }
    progress.put(name, value);
  }

  /** Adds to one of Penstock's own counts, and returns its total. */
  long add(String name, long count) {
    return progress.merge(name, count, Long::sum);
  }

  Map<String, Long> progress() {
    return new TreeMap<>(progress);
  }

  DatasetAccessLog datasets() {
    return datasets;
  }

  AttemptProgress progressReport(Optional<String> deadLetters) {
    return new AttemptProgress(
        progress(), datasets.all(), deadLetters, Optional.of(usage.soFar(progress)));
  }

  UsageRecorder usage() {
    return usage;
  }

  boolean isInDoubt() {
    return lost || System.nanoTime() - renewedAt > claim.spec().limits().lease().toNanos();
  }

  @Override
  public void close() {
    closed.countDown();
    usage.close();
  }

  private void renewUntilClosed() {
    long pause = Math.min(claim.spec().limits().lease().toMillis() / 4, LONGEST_PAUSE.toMillis());
    boolean failing = false;
    try {
      while (!lost && !closed.await(pause, MILLISECONDS)) {
        try {
          renew();
          failing = false;
        } catch (RuntimeException | OutOfMemoryError e) {
          // The job may be the one that is short of memory, and may yet recover.
          meters.heartbeatFailed(claim.context());
          if (!failing && closed.getCount() > 0) {
            LOG.warn("A heartbeat failed; the job goes on. {}", e.getMessage());
          }
          failing = true;
          if (isInDoubt() && claim.spec().limits().pool().isPresent() && closed.getCount() > 0) {
            LOG.warn(
                "Stopping the job: its lease has run out, so its place in the pool may have gone to another.");
            end(StopSignal.StopCause.CUT_OFF);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void renew() {
    // The store counts the lease from some moment after this one.
    long sentAt = System.nanoTime();
    Optional<MeasuredUsage> used =
        usage.isWorthReporting() ? Optional.of(usage.soFar(progress)) : Optional.empty();
    AttemptProgress soFar = new AttemptProgress(progress(), datasets.all(), Optional.empty(), used);
    switch (attempts.renew(claim.lease(), soFar)) {
      case HELD -> {
        renewedAt = sentAt;
        used.ifPresent(usage::reported);
      }
      case CANCELLED -> end(StopSignal.StopCause.CANCELLED);
      case LOST -> end(StopSignal.StopCause.LOST);
    }
  }

  private void end(StopSignal.StopCause cause) {
    lost = true;
    stop.request(cause);
  }
}
