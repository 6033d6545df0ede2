package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.attempt.LaunchOutcome;
import dev.penstock.runtime.internal.command.AfterPublishCommand;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptStore;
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
 * What follows a launch, whether or not it ran the job: publishing, tidying, delivery, a result.
 */
final class LaunchFinisher {
  private final RuntimeStore store;
  private final WorkerPlugins ports;
  private final AttemptStore.LaunchReply launched;
  private final Path folder;
  private final EnvReferences references;

  LaunchFinisher(
      RuntimeStore store, WorkerPlugins ports, AttemptStore.LaunchReply launched, Path folder, EnvReferences references) {
    this.store = store;
    this.ports = ports;
    this.launched = launched;
    this.folder = folder;
    this.references = references;
  }

  RunResult settle(LaunchOutcome found, boolean reprocessing) {
    LaunchOutcome ending = found;
    boolean finished = false;
    Optional<PipelineException> trouble = Optional.empty();
    String snag = "";
    try {
      if (ending.accepted() && ending.run().publication() == Publication.PUBLISHING) {
        String runId = ending.run().runId();
        OutputPublisher publisher = new OutputPublisher(store.upkeep(), ports);
        ending =
            ending.with(
                (ending.executed()
                        ? publisher.finishVerified(runId)
                        : reprocessing ? publisher.finishOrGiveUp(runId) : publisher.finish(runId))
                    .orElseGet(() -> reread(runId)));
        finished = true;
      }
      trouble =
          new SinkHousekeeping(store.upkeep(), ports)
              .afterLaunch(
                  launched.layouts(),
                  launched.placed(),
                  ending.run(),
                  ending.executed() || finished);
      snag = ", but readers may not see that";
      if (trouble.isEmpty()
          && ending.accepted()
          && AfterPublishCommand.isDue(launched.definition(), ending.run())) {
        snag = ", but not delivered";
        finished |=
            new AfterPublishCommand(store.ledger(), launched, ending.run(), this::reread)
                .deliver(folder, references);
      }
    } catch (PipelineException e) {
      trouble = Optional.of(e);
    }
    LaunchOutcome last = ending;
    boolean didFinish = finished;
    String what = snag;
    Supplier<String> summary =
        trouble
            .<Supplier<String>>map(e -> () -> RunSummary.ofTrouble(last.run(), what, e))
            .orElse(() -> RunSummary.ofLaunch(last, didFinish));
    ExitCode code = trouble.map(PipelineException::exitCode).orElse(ending.exitCode());
    return new LaunchResult(code, ending.run(), ending.executed(), summary, ending.cause());
  }

  private StoredRun reread(String runId) {
    return (StoredRun) StoreRetry.briefly(() -> store.runs().find(runId)).orElseThrow();
  }

  private record LaunchResult(
      ExitCode exitCode,
      RunRecord run,
      boolean wasExecuted,
      Supplier<String> words,
      Optional<Throwable> cause)
      implements RunResult {
    @Override
    public String summary() {
      return words.get();
    }

    @Override
    public String toString() {
      return summary();
    }
  }
}
