package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What follows a launch, whether or not it ran the job: publishing, tidying, delivery, a result.
 */
final class Aftermath {
  private final Store store;
  private final Ports ports;
  private final Workers.Launched launched;
  private final Path folder;
  private final References references;

  Aftermath(
      Store store, Ports ports, Workers.Launched launched, Path folder, References references) {
    this.store = store;
    this.ports = ports;
    this.launched = launched;
    this.folder = folder;
    this.references = references;
  }

  RunResult settle(Ending found, boolean reprocessing) {
    Ending ending = found;
    boolean finished = false;
    Optional<PipelineException> trouble = Optional.empty();
    String snag = "";
    try {
      if (ending.accepted() && ending.run().publication() == Publication.PUBLISHING) {
        String runId = ending.run().runId();
        Publisher publisher = new Publisher(store.upkeep(), ports);
        ending =
            ending.with(
                (ending.executed()
                        ? publisher.finishVerified(runId)
                        : reprocessing ? publisher.finishOrGiveUp(runId) : publisher.finish(runId))
                    .orElseGet(() -> reread(runId)));
        finished = true;
      }
      trouble =
          new Housekeeping(store.upkeep(), ports)
              .afterLaunch(
                  launched.layouts(),
                  launched.placed(),
                  ending.run(),
                  ending.executed() || finished);
      snag = ", but readers may not see that";
      if (trouble.isEmpty()
          && ending.accepted()
          && AfterPublish.isDue(launched.definition(), ending.run())) {
        snag = ", but not delivered";
        finished |=
            new AfterPublish(store.ledger(), launched, ending.run(), this::reread)
                .deliver(folder, references);
      }
    } catch (PipelineException e) {
      trouble = Optional.of(e);
    }
    Ending last = ending;
    boolean didFinish = finished;
    String what = snag;
    Supplier<String> summary =
        trouble
            .<Supplier<String>>map(e -> () -> RunSummary.ofTrouble(last.run(), what, e))
            .orElse(() -> RunSummary.ofLaunch(last, didFinish));
    ExitCode code = trouble.map(PipelineException::exitCode).orElse(ending.exitCode());
    return new Result(code, ending.run(), ending.executed(), summary, ending.cause());
  }

  private StoredRun reread(String runId) {
    return (StoredRun) Patience.briefly(() -> store.runs().find(runId)).orElseThrow();
  }

  private record Result(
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
