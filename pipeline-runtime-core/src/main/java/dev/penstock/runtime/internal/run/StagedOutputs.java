package dev.penstock.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.OutputCheck;
import dev.penstock.runtime.spi.SealedOutput;
import dev.penstock.runtime.spi.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The outputs of one attempt: handed to the job, then sealed and checked for the gate. */
final class StagedOutputs {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final Claim claim;
  private final Ports ports;
  private final Markers markers;
  private final Map<String, LiveOutput> outputs = new LinkedHashMap<>();

  StagedOutputs(Claim claim, Ports ports, Markers markers) {
    this.claim = claim;
    this.ports = ports;
    this.markers = markers;
    for (Layout layout : claim.launched().layouts()) {
      outputs.put(layout.asset(), new LiveOutput(claim, layout, ports));
    }
  }

  RunOutput get(String asset) {
    return requireNonNull(outputs.get(asset));
  }

  /** Fails before the job has read the wrong data, or worked for nothing. */
  void checkSinks() {
    boolean rebuilding = claim.context().reason() == Reason.REPROCESSING;
    try {
      for (LiveOutput output : outputs.values()) {
        output.slots().forEach(slot -> markers.require(output.layout(), slot, rebuilding));
      }
      markers.requireInputs(claim.context().pins());
    } catch (StoreUnavailable e) {
      throw e;
    } catch (PipelineException e) {
      throw new JobFailure(FailureClass.CONFLICT, String.valueOf(e.getMessage()));
    }
  }

  /**
   * Seals and checks what was staged.
   *
   * @param copy whether what wrote it may still be alive
   */
  Submission submit(boolean copy, Map<String, Long> progress) throws InterruptedException {
    Map<LiveOutput, List<Sink.Sealed>> sealed = new LinkedHashMap<>();
    List<Submission.Version> versions = new ArrayList<>();
    List<Submission.Results> results = new ArrayList<>();
    for (LiveOutput output : outputs.values()) {
      if (output.reported().isEmpty()) {
        sealed.put(output, seal(output, copy));
      } else {
        versions.addAll(everySlotReported(output));
      }
    }
    for (var entry : sealed.entrySet()) {
      for (Sink.Sealed version : entry.getValue()) {
        Optional<OutputCheck.Report> report = check(entry.getKey(), version);
        Slot slot = Slot.of(version.slot());
        report.ifPresent(
            found -> results.add(new Submission.Results(slot, claim.attemptId(), checks(found))));
        versions.add(
            describe(entry.getKey(), version, report.map(OutputCheck.Report::recordCount)));
      }
    }
    // Last, so that a write during any of the checks is noticed.
    sealed.forEach((output, list) -> list.forEach(version -> verify(output, version)));
    return new Submission(versions, results, progress);
  }

  /** Deletes what the attempt wrote. Not for one whose submission the store may yet accept. */
  void discard() {
    for (LiveOutput output : outputs.values()) {
      try {
        if (output.isStaged()) {
          ports.sink(output.layout()).discard(output.layout().location(), claim.attemptId());
        }
      } catch (IOException e) {
        LOG.warn("Cannot delete unpublished output yet: {}.", IoErrors.describe(e));
      }
    }
  }

  private List<Sink.Sealed> seal(LiveOutput output, boolean copy) {
    Layout layout = output.layout();
    try {
      Path unused = output.directory();
      List<Sink.Sealed> sealed =
          ports
              .sink(layout)
              .seal(layout.location(), claim.attemptId(), List.copyOf(output.slots()), copy);
      for (Sink.Sealed version : sealed) {
        boolean gateJudges =
            output.spec().contract().isPresent() && !claim.spec().policies().reportOnly();
        if (version.files().isEmpty() && !gateJudges) {
          throw new JobFailure(
              FailureClass.CONFIG_OR_BUG,
              "Cannot publish %s: the job wrote no file to its output folder. To publish no rows, write an empty file."
                  .formatted(Slot.of(version.slot())));
        }
      }
      return sealed;
    } catch (IOException e) {
      throw output.cannot("seal", e);
    }
  }

  private static List<Submission.Version> everySlotReported(LiveOutput output) {
    List<Submission.Version> reported = output.reported();
    if (reported.size() < output.slots().size()) {
      throw PipelineException.invalid(
          "Cannot record %s: the job reported %s of its %s partitions. Report each one."
              .formatted(output.spec().asset(), reported.size(), output.slots().size()));
    }
    return reported;
  }

  private Optional<OutputCheck.Report> check(LiveOutput output, Sink.Sealed sealed)
      throws InterruptedException {
    OutputSpec spec = output.spec();
    if (spec.contract().isEmpty()) {
      return Optional.empty();
    }
    Timeline timeline = output.layout().timeline();
    Optional<Partition> partition = sealed.slot().partition();
    Checked data =
        new Checked(
            spec.asset(),
            partition,
            partition.flatMap(timeline::interval).or(claim.context()::covers),
            timeline.zone(),
            sealed.directory(),
            sealed.files().keySet().stream().map(sealed.directory()::resolve).toList(),
            spec.format(),
            spec.nullValues());
    return Optional.of(ports.engine(spec.asset()).check(spec.contract().get(), data));
  }

  private static List<Check> checks(OutputCheck.Report report) {
    return report.results().stream()
        .map(r -> new Check(r.id(), r.outcome(), r.severity(), r.observed(), r.message()))
        .toList();
  }

  private Submission.Version describe(LiveOutput output, Sink.Sealed sealed, Optional<Long> rows) {
    try {
      return new Submission.Version(
          Slot.of(sealed.slot()),
          claim.attemptId(),
          true,
          sealed.directory().toString(),
          sealed.files(),
          rows,
          ports.sink(output.layout()).marker(output.layout().location(), sealed.slot()));
    } catch (IOException e) {
      throw output.cannot("publish", e);
    }
  }

  private void verify(LiveOutput output, Sink.Sealed sealed) {
    try {
      ports.sink(output.layout()).verify(sealed);
    } catch (IOException e) {
      throw output.cannot("publish", e);
    }
  }

  private record Checked(
      String asset,
      Optional<Partition> partition,
      Optional<Interval> interval,
      ZoneId zone,
      Path directory,
      List<Path> files,
      Optional<String> format,
      List<String> nullValues)
      implements SealedOutput {}
}
