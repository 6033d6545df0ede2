package dev.penstock.runtime.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.OutputCheck;
import dev.penstock.runtime.spi.SealedOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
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
  private final List<Submission.Version> versions = new ArrayList<>();
  private final List<Submission.Results> results = new ArrayList<>();

  StagedOutputs(Claim claim, Ports ports, Markers markers) {
    this.claim = claim;
    this.ports = ports;
    this.markers = markers;
    for (Layout layout : claim.launched().layouts()) {
      outputs.put(layout.asset(), new LiveOutput(claim, layout, ports));
    }
  }

  LiveOutput get(String asset) {
    return requireNonNull(outputs.get(asset));
  }

  /** Fails before the job has read the wrong data, or worked for nothing. */
  void checkSinks() throws IOException {
    boolean rebuilding = claim.context().reason() == Reason.REPROCESSING;
    for (LiveOutput output : outputs.values()) {
      try {
        failOn(markers.objection(output.layout(), output.slots(), rebuilding));
      } catch (IOException e) {
        throw output.cannot("stage", e);
      }
    }
    Map<String, List<Pin>> inputs =
        claim.context().pins().stream()
            .filter(pin -> pin.version().isPresent())
            .collect(groupingBy(Pin::asset));
    for (var input : inputs.entrySet()) {
      failOn(markers.objectionToInput(input.getKey(), input.getValue()));
    }
  }

  /**
   * Seals and checks what was staged, which gives {@link #versions} and {@link #results}.
   *
   * @param copy whether what wrote it may still be alive
   */
  void sealAndCheck(boolean copy) throws InterruptedException {
    Map<LiveOutput, List<Sink.Sealed>> sealed = new LinkedHashMap<>();
    for (LiveOutput output : outputs.values()) {
      if (output.reported().isEmpty()) {
        sealed.put(output, seal(output, copy));
      } else {
        versions.addAll(everySlotReported(output));
      }
    }
    for (var entry : sealed.entrySet()) {
      try {
        check(entry.getKey(), entry.getValue());
      } catch (IOException e) {
        throw entry.getKey().cannot("check", e);
      }
    }
    // Last, so that a write during any of the checks is noticed.
    for (var entry : sealed.entrySet()) {
      try {
        ports.sink(entry.getKey().layout()).verify(entry.getKey().layout(), entry.getValue());
      } catch (IOException e) {
        throw entry.getKey().cannot("publish", e);
      }
    }
  }

  List<Submission.Version> versions() {
    return versions;
  }

  List<Submission.Results> results() {
    return results;
  }

  /** Deletes what the attempt wrote. Not for one whose submission the store may yet accept. */
  void discard() {
    for (LiveOutput output : outputs.values()) {
      try {
        if (output.isStaged()) {
          ports
              .sink(output.layout())
              .tidy(output.layout(), claim.attemptId(), Upkeep.Standing.DEAD);
        }
      } catch (IOException e) {
        LOG.warn("Cannot delete unpublished output yet: {}.", IoErrors.describe(e));
      }
    }
  }

  private static void failOn(Optional<String> objection) {
    if (objection.isPresent()) {
      throw new JobFailure(FailureClass.CONFLICT, objection.get());
    }
  }

  private List<Sink.Sealed> seal(LiveOutput output, boolean copy) {
    Layout layout = output.layout();
    if (layout.isInPlace() && !layout.isIncremental() && !output.isStaged()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot publish %s: the job never asked for its staging table. To publish no rows, call table() and leave it empty."
              .formatted(layout.asset()));
    }
    boolean gateJudges =
        output.spec().contract().isPresent() && !claim.spec().policies().reportOnly();
    try {
      output.stage();
      List<Sink.Sealed> sealed =
          ports.sink(layout).seal(layout, claim.attemptId(), output.slots(), copy);
      for (Sink.Sealed version : sealed) {
        if (!layout.isInPlace() && version.files().isEmpty() && !gateJudges) {
          throw new JobFailure(
              FailureClass.CONFIG_OR_BUG,
              "Cannot publish %s: the job wrote no file to its output folder. To publish no rows, write an empty file."
                  .formatted(version.slot()));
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

  private void check(LiveOutput output, List<Sink.Sealed> sealed)
      throws IOException, InterruptedException {
    Sink sink = ports.sink(output.layout());
    Map<Slot, Long> counted = new HashMap<>();
    for (Sink.Sealed version :
        output.spec().contract().isPresent() ? sealed : List.<Sink.Sealed>of()) {
      OutputCheck.Report report =
          sink.asFiles(
              output.layout(),
              version,
              (folder, files) -> evaluate(output, version.slot(), folder, files));
      List<Check> checks =
          report.results().stream()
              .map(r -> new Check(r.id(), r.outcome(), r.severity(), r.observed(), r.message()))
              .toList();
      results.add(new Submission.Results(version.slot(), claim.attemptId(), checks));
      Optional.ofNullable(report.recordCount())
          .ifPresent(rows -> counted.put(version.slot(), rows));
    }
    Map<Slot, Sink.Marker> shown = sink.markers(output.layout(), output.slots());
    for (Sink.Sealed version : sealed) {
      versions.add(
          new Submission.Version(
              version.slot(),
              claim.attemptId(),
              true,
              version.storageRef(),
              version.files(),
              version.rows().or(() -> Optional.ofNullable(counted.get(version.slot()))),
              Optional.ofNullable(shown.get(version.slot()))));
    }
  }

  private OutputCheck.Report evaluate(LiveOutput output, Slot slot, Path folder, List<Path> files)
      throws InterruptedException {
    OutputSpec spec = output.spec();
    Timeline timeline = output.layout().timeline();
    Checked data =
        new Checked(
            spec.asset(),
            // A table's sink has itself seen to it that each row is in its partition.
            slot.partition().filter(partition -> !output.layout().isInPlace()),
            slot.partition().flatMap(timeline::interval).or(claim.context()::covers),
            timeline.zone(),
            folder,
            files,
            spec.format(),
            spec.nullValues());
    return ports.engine(spec.asset()).check(spec.contract().orElseThrow(), data);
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
