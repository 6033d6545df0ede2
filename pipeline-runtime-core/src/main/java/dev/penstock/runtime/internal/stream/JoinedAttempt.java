package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The attempt of another process, as a process that shares its work sees it. It is for one thread.
 */
public final class JoinedAttempt {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final RuntimeStore store;
  private final PipelineSpec spec;
  private final NamedConnections connections;
  private final AttemptStore.AttemptLease lease;
  private StreamState state = StreamState.NEW;
  private volatile boolean shuttingDown;

  private JoinedAttempt(
      RuntimeStore store, AttemptStore.LaunchReply held, NamedConnections connections) {
    this.store = store;
    this.connections = connections;
    spec = held.definition();
    lease = new AttemptStore.AttemptLease(held.run().runId(), held.run().context().attempt());
  }

  /** Whether the process that holds the stream has the launch's definition and code. */
  public static boolean admits(AttemptStore.LaunchReply held, LaunchCommand launch) {
    List<Attempt> attempts = held.run().attempts();
    Attempt last = attempts.get(attempts.size() - 1);
    WorkerIdentity holder =
        new WorkerIdentity(last.worker(), last.gitSha(), Optional.empty(), last.imageDigest(), "");
    return held.definition().equals(launch.definition())
        && launch.worker().otherCodeThan(holder).isEmpty();
  }

  /**
   * Has a job work for the attempt until that is over.
   *
   * @return the id of its run, if that has ended and no other is to be opened in its place
   * @throws PipelineException if the job fails or is told to shut down, which leaves the attempt as
   *     it is
   */
  public static Optional<String> share(
      RuntimeStore store,
      AttemptStore.LaunchReply held,
      NamedConnections connections,
      SharedStreamJob job) {
    JoinedAttempt attempt = new JoinedAttempt(store, held, connections);
    LOG.info(
        "Joining attempt {} of run {}, which another process holds.",
        attempt.lease.attempt(),
        attempt.lease.runId());
    try (ShutdownHook hook = new ShutdownHook(() -> attempt.shuttingDown = true)) {
      job.join(attempt);
      // The holder of a stream that was told to stop ends the run after this process has finished.
      while (attempt.isHeld()) {
        Thread.sleep(attempt.pause().toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (PipelineException e) {
      throw e;
    } catch (Exception e) {
      throw attempt.failure(e);
    }
    if (attempt.shuttingDown || Thread.currentThread().isInterrupted()) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot go on with %s: this process was told to shut down. The others take over its share."
              .formatted(attempt.spec.pipelineId()));
    }
    return StoreRetry.briefly(() -> store.runs().find(attempt.lease.runId()))
        .filter(
            run ->
                attempt.isStopOrdered()
                    || (run.status().isFinal()
                        && run.failure().filter(it -> it.failureClass().isRetryable()).isEmpty()))
        .map(RunRecord::runId);
  }

  public PipelineSpec spec() {
    return spec;
  }

  public NamedConnections connections() {
    return connections;
  }

  /** Where a sink keeps an asset; empty if none has published it. */
  public Optional<AssetLayout> layoutOf(String asset) {
    return StoreRetry.briefly(() -> store.upkeep().layout(asset));
  }

  /** Asks the store whether to keep working. While the store is down, the answer is yes. */
  public boolean goesOn() {
    return isHeld() && !isStopOrdered();
  }

  /** How long to wait between two calls of {@link #goesOn}. */
  public Duration pause() {
    return Collections.min(
        List.of(
            spec.limits().lease().dividedBy(4),
            spec.stream().orElseThrow().step(),
            Duration.ofSeconds(1)));
  }

  /** The attempt's latest step as of the last {@link #goesOn}; empty while it is still starting. */
  public Optional<StepSubmission> latestStep() {
    return state
        .head()
        .filter(step -> step.runId().equals(lease.runId()) && step.attempt() == lease.attempt())
        .map(DecidedStep::submission);
  }

  private boolean isStopOrdered() {
    return state.orders().stopOf(lease.runId()).isPresent();
  }

  private boolean isHeld() {
    if (shuttingDown) {
      return false;
    }
    try {
      StreamStore.StreamSnapshot now = store.streams().peek(spec.pipelineId());
      state = now.state();
      return now.holder().filter(it -> it.live() && it.lease().equals(lease)).isPresent();
    } catch (StoreUnavailable e) {
      return true;
    }
  }

  private PipelineException failure(Exception thrown) {
    boolean passing =
        FailureAnalysis.classify(thrown, FailureClassifier.Phase.EXECUTE, false)
            .filter(FailureClass::isRetryable)
            .isPresent();
    return new PipelineException(
        passing ? ExitCode.RETRYABLE : ExitCode.FAILED,
        "Cannot go on with %s in this process, so the others take over its share: %s"
            .formatted(
                spec.pipelineId(),
                FailureAnalysis.describe(
                    thrown, new SecretRedactor(List.of()), spec.policies().classification())));
  }
}
