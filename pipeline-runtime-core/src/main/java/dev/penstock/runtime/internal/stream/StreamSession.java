package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's dealings with the store about its stream. An engine calls {@link #recover}, and
 * then for each step {@link #decide}, commits the step together with its marker, and calls {@link
 * #confirm}. If a commit fails or its outcome is unknown, it starts again at {@link #recover}.
 *
 * <p>These calls wait while the store is down, until the job is told to stop or the thread is
 * interrupted. Once the attempt has ended, as after a blocked step or a takeover, they throw a
 * {@link JobFailure}, which the engine lets end the job. They are for one thread at a time, while
 * {@link #report} and the getters may be called from any.
 */
public final class StreamSession {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration LONGEST_REPORT_PAUSE = Duration.ofSeconds(5);

  private final Run run;
  private final ClaimedAttempt claim;
  private final StreamStore store;
  private final WorkerPlugins plugins;
  private final StreamMeters meters;
  private final Map<String, Long> counts = new HashMap<>();
  private volatile StreamStore.StreamReply latest =
      new StreamStore.StreamReply(Optional.empty(), "", StreamState.NEW, Map.of());
  private volatile boolean stopOrdered;

  public StreamSession(
      Run run,
      ClaimedAttempt claim,
      StreamStore store,
      WorkerPlugins plugins,
      StreamMeters meters) {
    this.run = run;
    this.meters = meters;
    this.claim = claim;
    this.store = store;
    this.plugins = plugins;
  }

  /** Registers the stream's gauges, until the result is closed. */
  public StreamMeters openMeters() {
    return meters.open();
  }

  public ClaimedAttempt claim() {
    return claim;
  }

  public WorkerPlugins plugins() {
    return plugins;
  }

  public StreamSpec settings() {
    return claim.spec().stream().orElseThrow();
  }

  /** The state after the last call that was not a report. */
  public StreamState state() {
    return latest.state();
  }

  public String storeId() {
    return latest.storeId();
  }

  /** Whether somebody has asked this run to end. The engine then confirms its step and returns. */
  public boolean isStopOrdered() {
    return stopOrdered;
  }

  /** How often an engine should call {@link #report}. */
  public Duration reportPause() {
    Duration shortest =
        Collections.min(
            List.of(settings().window(), settings().maxLag(), claim.spec().limits().lease()));
    return Collections.min(List.of(shortest.dividedBy(4), LONGEST_REPORT_PAUSE));
  }

  /**
   * Fences the sink, has the store settle what was under way, and returns the state to go on from.
   */
  public StreamState recover(StepFence sink) throws IOException {
    StreamState before = refresh();
    Optional<StepMarker> marker = sink.fence(storeId(), before);
    return call(() -> store.settle(claim.lease(), marker)).state();
  }

  /** Reads the state anew. */
  public StreamState refresh() {
    return call(() -> store.state(claim.lease())).state();
  }

  /** Takes the place of {@link #recover} on an engine whose restored state commits its steps. */
  public StreamState restore(String job, Optional<StepMarker> marker) {
    return call(() -> store.restore(claim.lease(), job, marker)).state();
  }

  /** Returns only if the gate has allowed the step's commit. */
  public DecidedStep decide(StepSubmission step) {
    return call(() -> store.decide(claim.lease(), step)).state().find(step.version()).orElseThrow();
  }

  /**
   * Records a step that has committed.
   *
   * @param written where its rows are in each output that is a topic, by asset
   */
  public void confirm(DecidedStep step, Map<String, OffsetRanges> written) {
    call(() -> store.confirm(claim.lease(), step.number(), written));
    StepSubmission done = step.submission();
    meters.confirmed(done, state());
    count(AttemptProgress.READ, done.read());
    count(AttemptProgress.REJECTED, done.letters());
    count(
        AttemptProgress.WRITTEN,
        done.outputs().values().stream().mapToLong(StepSubmission.StepOutput::rows).sum());
  }

  /**
   * Records a step of which readers may see wrong or too few rows, and invalidates the outputs.
   *
   * @throws JobFailure always, since that ends the attempt
   */
  public void invalidate(DecidedStep step, Map<String, OffsetRanges> written, String reason) {
    call(() -> store.invalidate(claim.lease(), step.number(), written, reason));
  }

  /**
   * Reports the last stable offsets of the inputs. Call it from a thread that the job's own code
   * cannot hold up, so that a job which hangs is seen to fall behind. It does not wait for a store
   * that is down.
   *
   * @return the head of each input that another stream writes, by asset; none if the store is down
   */
  public Map<String, StepRange> report(StreamPosition ends) {
    try {
      StreamStore.StreamReply reply = store.report(claim.lease(), ends);
      if (reply.ended().isEmpty()) {
        meters.reported(reply.state());
      }
      noteStop(reply);
      return reply.upstream();
    } catch (StoreUnavailable e) {
      // The heartbeat has warned of the outage, and the next report replaces this one.
      return Map.of();
    }
  }

  /** As the result of {@link #report}, from the last call of another kind. */
  public Map<String, StepRange> upstream() {
    return latest.upstream();
  }

  private StreamStore.StreamReply call(Supplier<StreamStore.StreamReply> command) {
    StreamStore.StreamReply reply = untilAnswered(command);
    if (reply.ended().isPresent()) {
      throw new JobFailure(FailureClass.CONFLICT, reply.ended().get());
    }
    latest = reply;
    noteStop(reply);
    return reply;
  }

  private StreamStore.StreamReply untilAnswered(Supplier<StreamStore.StreamReply> command) {
    for (boolean warned = false; ; warned = true) {
      try {
        return StoreRetry.briefly(command);
      } catch (StoreUnavailable e) {
        run.throwIfStopped();
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("The stream was interrupted while the store was down.");
        }
        if (!warned) {
          LOG.warn("No step is committed until the store answers. {}", e.getMessage());
        }
      }
    }
  }

  private void noteStop(StreamStore.StreamReply reply) {
    if (reply.state().orders().stopOf(claim.lease().runId()).isPresent()) {
      stopOrdered = true;
    }
  }

  private void count(String name, long more) {
    run.progress(name, counts.merge(name, more, Long::sum));
  }
}
