package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.attempt.LaunchOutcome;
import dev.penstock.runtime.internal.command.AfterPublishCommand;
import dev.penstock.runtime.internal.logs.LaunchLog;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptStore.LaunchReply;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.publish.OutputPublisher;
import dev.penstock.runtime.internal.publish.SinkHousekeeping;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finishes a launch, whether or not it ran the job. It completes a pending publication, cleans up
 * the sinks, runs {@code after_publish} and makes the result.
 */
record LaunchFinisher(
    RuntimeStore store,
    WorkerPlugins plugins,
    LaunchReply launched,
    Path folder,
    EnvReferences references,
    LaunchLog log) {

  RunResult finish(LaunchOutcome found, boolean reprocessing) {
    LaunchOutcome outcome = found;
    boolean finished = false;
    Optional<PipelineException> trouble = Optional.empty();
    String caveat = "";
    try {
      if (outcome.accepted() && outcome.run().publication() == Publication.PUBLISHING) {
        outcome = outcome.with(publish(outcome, reprocessing));
        finished = true;
      }
      trouble =
          new SinkHousekeeping(store.upkeep(), plugins)
              .afterLaunch(
                  launched.layouts(),
                  launched.placed(),
                  outcome.run(),
                  outcome.executed() || finished);
      caveat = ", but readers may not see that";
      if (trouble.isEmpty()
          && outcome.accepted()
          && AfterPublishCommand.isDue(launched.definition(), outcome.run())) {
        caveat = ", but not delivered";
        finished |=
            new AfterPublishCommand(store.ledger(), launched, outcome.run(), this::reread)
                .deliver(folder, references, log::recorder);
      }
    } catch (PipelineException e) {
      trouble = Optional.of(e);
    } finally {
      log.close();
    }
    LaunchOutcome last = outcome;
    boolean didFinish = finished;
    String what = caveat;
    boolean stream = launched.definition().isStream();
    Supplier<String> summary =
        trouble
            .<Supplier<String>>map(e -> () -> RunSummary.ofTrouble(last.run(), stream, what, e))
            .orElse(() -> RunSummary.ofLaunch(last, stream, didFinish));
    ExitCode code = trouble.map(PipelineException::exitCode).orElse(outcome.exitCode());
    String pointer =
        code != ExitCode.OK && log.isKept() ? LaunchLog.pointer(outcome.run().runId()) : "";
    return new LaunchResult(
        code, outcome.run(), outcome.executed(), () -> summary.get() + pointer, outcome.cause());
  }

  private StoredRun publish(LaunchOutcome outcome, boolean reprocessing) {
    String runId = outcome.run().runId();
    OutputPublisher publisher = new OutputPublisher(store.upkeep(), plugins);
    Optional<StoredRun> published =
        outcome.executed()
            ? publisher.finishVerified(runId)
            : reprocessing ? publisher.finishOrGiveUp(runId) : publisher.finish(runId);
    return published.orElseGet(() -> reread(runId));
  }

  private StoredRun reread(String runId) {
    return (StoredRun) StoreRetry.briefly(() -> store.runs().find(runId)).orElseThrow();
  }

  private record LaunchResult(
      ExitCode exitCode,
      RunRecord run,
      boolean wasExecuted,
      Supplier<String> summaryText,
      Optional<Throwable> cause)
      implements RunResult {
    @Override
    public String summary() {
      return summaryText.get();
    }

    @Override
    public String toString() {
      return summary();
    }
  }
}
