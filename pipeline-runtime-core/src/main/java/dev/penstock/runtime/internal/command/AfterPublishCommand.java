package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.logs.LogRecorder;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.orchestrator.LineageParents;
import dev.penstock.runtime.internal.protocol.AttemptStore.AttemptLease;
import dev.penstock.runtime.internal.protocol.AttemptStore.LaunchReply;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.EffectLedger.EffectStart;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec.AfterPublish;
import dev.penstock.runtime.internal.spec.PipelineSpec.RunLimits;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a definition's {@code after_publish} command for one published run, as a ledgered effect.
 */
public final class AfterPublishCommand {
  private static final Duration GRACE = Duration.ofSeconds(15);
  private static final Duration RETRY_LIMIT = Duration.ofSeconds(20);
  private static final Duration POLL = Duration.ofMillis(200);

  private final EffectLedger ledger;
  private final LaunchReply launched;
  private final StoredRun run;
  private final Function<String, StoredRun> runs;
  private final AfterPublish spec;
  private final String token = UniqueIds.next();
  private volatile boolean shuttingDown;

  public AfterPublishCommand(
      EffectLedger ledger, LaunchReply launched, StoredRun run, Function<String, StoredRun> runs) {
    this.runs = runs;
    this.ledger = ledger;
    this.launched = launched;
    this.run = run;
    spec = launched.definition().afterPublish().orElseThrow();
  }

  /** Whether to run the command. Replaced output is left to the newer run; increments never are. */
  public static boolean isDue(PipelineSpec definition, StoredRun run) {
    return definition.afterPublish().isPresent()
        && run.publication() == Publication.PUBLISHED
        && (definition.isIncremental()
            || run.outputs().stream().anyMatch(Materialization::isCurrent));
  }

  /**
   * Runs the command unless it has landed before, and returns whether this call ran it.
   *
   * @param log is asked only if the command runs
   * @throws PipelineException unless it has now landed
   */
  public boolean deliver(
      Path folder, EnvReferences references, Supplier<Optional<LogRecorder>> log) {
    try (ShutdownHook hook = new ShutdownHook(() -> shuttingDown = true)) {
      if (shuttingDown) {
        throw problem(ExitCode.RETRYABLE, "the process was told to stop. Launch it again.");
      }
      return switch (begin()) {
        case LANDED -> false;
        case REFUSED -> throw problem(ExitCode.BUSY, "another worker is running it.");
        case UNKNOWN -> throw unknown("an earlier try did not end well");
        case GO -> carryOut(folder, references, log);
      };
    }
  }

  private boolean carryOut(
      Path folder, EnvReferences references, Supplier<Optional<LogRecorder>> log) {
    Effect.State outcome = Effect.State.NOT_LANDED;
    try (CommandVariables variables = new CommandVariables()) {
      // From here on retention spares the run's files, but a newer run may just have replaced them.
      StoredRun now = runs.apply(run.runId());
      if (!isDue(launched.definition(), now)) {
        return false;
      }
      ProcessBuilder builder =
          new ProcessBuilder(spec.command().stream().map(references::resolve).toList())
              .directory(folder.toFile());
      variables.addPublished(
          builder.environment(),
          run.context().resolvedBy(references),
          launched.layouts(),
          now.outputs());
      StoredAttempt last = (StoredAttempt) run.attempts().get(run.attempts().size() - 1);
      LineageParents.passOn(
          LineageRun.of(run.context(), last.by().namespace()), builder.environment());
      try (ChildProcess child = ChildProcess.start(builder, true, log.get())) {
        outcome = spec.idempotent() ? Effect.State.NOT_LANDED : Effect.State.UNKNOWN;
        int status = await(child);
        if (status == ExitCode.RETRYABLE.value()) {
          outcome = Effect.State.NOT_LANDED;
          throw problem(ExitCode.RETRYABLE, "its command exited with status 75. Launch it again.");
        }
        if (status != 0) {
          throw unfinished(ExitCode.FAILED, "its command exited with status " + status);
        }
        outcome = Effect.State.LANDED;
        return true;
      }
    } catch (IOException e) {
      throw problem(ExitCode.RETRYABLE, IoErrors.describe(e) + ".");
    } finally {
      Effect.State known = outcome;
      AttemptLease lease = new AttemptLease(run.runId(), run.context().attempt());
      StoreRetry.repeat(
          RETRY_LIMIT, () -> ledger.end(lease, EffectLedger.AFTER_PUBLISH, token, known));
    }
  }

  private int await(ChildProcess child) {
    RunLimits limits = launched.definition().limits();
    long start = System.nanoTime();
    long renewedAt = start;
    try {
      while (!child.endsWithin(POLL)) {
        long now = System.nanoTime();
        boolean late = limits.timeout().filter(limit -> now - start > limit.toNanos()).isPresent();
        if (shuttingDown || late) {
          child.terminate(GRACE);
          throw late
              ? unfinished(ExitCode.FAILED, "its command ran past runtime_config.timeout")
              : unfinished(ExitCode.RETRYABLE, "the process was told to stop");
        }
        if (now - renewedAt > limits.lease().toNanos() / 4) {
          renewedAt = now;
          renew();
        }
      }
      int status = child.waitFor();
      if (status == 0) {
        awaitLeftovers(child, limits.lease());
      }
      return status;
    } catch (InterruptedException e) {
      child.terminate(GRACE);
      Thread.currentThread().interrupt();
      throw unfinished(ExitCode.RETRYABLE, "the thread was interrupted");
    }
  }

  /**
   * Waits for leftover processes, since an upload that is killed half done would count as landed.
   */
  private void awaitLeftovers(ChildProcess child, Duration lease) throws InterruptedException {
    LeftoverProcesses leftovers = new LeftoverProcesses(child, List.of(), false);
    Duration step = Collections.min(List.of(lease.dividedBy(4), LeftoverProcesses.TIMEOUT));
    for (Duration waited = step; leftovers.await(step).isPresent(); waited = waited.plus(step)) {
      if (waited.compareTo(LeftoverProcesses.TIMEOUT) >= 0) {
        throw unfinished(
            ExitCode.FAILED,
            "its command exited 0, but left a process that still ran "
                + SafeText.duration(waited)
                + " later");
      }
      renew();
    }
  }

  private EffectStart begin() {
    return StoreRetry.repeat(RETRY_LIMIT, () -> ledger.beginDelivery(run.runId(), token));
  }

  private void renew() {
    try {
      ledger.beginDelivery(run.runId(), token);
    } catch (PipelineException e) {
      // The command goes on. If our hold runs out, others repeat it only if it is idempotent.
    }
  }

  private PipelineException unfinished(ExitCode code, String cause) {
    return spec.idempotent()
        ? problem(code, cause + ". Launch it again to repeat it.")
        : unknown(cause);
  }

  private PipelineException unknown(String cause) {
    return problem(
        ExitCode.FAILED,
        "%s, and it is not known whether it landed. Find out, then: pipeline effects settle %s %s --landed|--not-landed --reason TEXT"
            .formatted(cause, run.runId(), EffectLedger.AFTER_PUBLISH));
  }

  private static PipelineException problem(ExitCode code, String cause) {
    return new PipelineException(code, "Cannot finish after_publish: " + cause);
  }
}
