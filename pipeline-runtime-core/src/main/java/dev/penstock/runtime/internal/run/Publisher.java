package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.InPlaceSink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Takes a decided publication to its end in an in-place sink. Any process may, at any time. */
final class Publisher {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int TRIES = 3;

  private final Upkeep upkeep;
  private final Ports ports;

  Publisher(Upkeep upkeep, Ports ports) {
    this.upkeep = upkeep;
    this.ports = ports;
  }

  /**
   * Returns the run once it is no longer PUBLISHING, or empty if it was not.
   *
   * @throws PipelineException if it has to stay so for now
   */
  Optional<StoredRun> finish(String runId) {
    Optional<Pending> found = Patience.repeat(PATIENCE, () -> upkeep.pending(runId));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Pending pending = found.get();
    Layout first = pending.changes().get(0).layout();
    if (first.keepsSnapshots() && ports.findSink(first).isEmpty()) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot finish publishing run %s to %s: this process has no Spark to reach an Iceberg table with. Its output is kept; launch the pipeline's Spark job again, which finishes it."
              .formatted(runId, first.place()));
    }
    InPlaceSink sink = (InPlaceSink) ports.sink(first);
    Fault cause = Fault.of(FailureClass.UNCLASSIFIED, "Another worker could not apply it.");
    InPlaceSink.Outcome outcome;
    try {
      try {
        outcome = apply(sink, pending);
      } catch (SinkException e) {
        if (!e.isHopeless()) {
          throw e;
        }
        cause =
            Fault.of(
                e.failureClass(),
                "Cannot publish to " + first.place() + ": " + e.getMessage() + ".");
        outcome = sink.abandon(pending);
      }
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot finish publishing run %s to %s: %s. Its output is kept; launch again%s."
              .formatted(
                  runId,
                  first.place(),
                  IoErrors.describe(e),
                  first.keepsSnapshots() ? "" : " or run 'pipeline recover'"));
    }
    Fault why = cause;
    return switch (outcome) {
      case APPLIED -> Optional.of(Patience.repeat(PATIENCE, () -> upkeep.confirm(runId)));
      case VOID -> Optional.of(Patience.repeat(PATIENCE, () -> upkeep.abandon(runId, why)));
      case PASSED_BY -> passedBy(pending);
    };
  }

  private static InPlaceSink.Outcome apply(InPlaceSink sink, Pending pending) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return sink.apply(pending);
      } catch (SinkException e) {
        if (!e.failureClass().isRetryable()
            || tries == TRIES
            || !Patience.sleep(Duration.ofMillis(200L * tries))) {
          throw e;
        }
      }
    }
  }

  /** A slot moves on only once its publication has ended, unless the marker is not this store's. */
  private Optional<StoredRun> passedBy(Pending pending) {
    if (Patience.repeat(PATIENCE, () -> upkeep.pending(pending.runId())).isEmpty()) {
      return Optional.empty();
    }
    throw new PipelineException(
        ExitCode.FAILED,
        "Cannot finish publishing run %s: %s has moved on without this store. Either another store writes there, or this one was restored from an older backup. Nothing was deleted."
            .formatted(pending.runId(), pending.changes().get(0).layout().place()));
  }
}
