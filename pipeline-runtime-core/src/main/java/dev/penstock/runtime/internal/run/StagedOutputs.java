package dev.penstock.runtime.internal.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.check.OutputCheck;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.check.SealedOutput;
import dev.penstock.runtime.internal.check.Surroundings;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.FileTotals;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.TextReading;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.IncrementConflicts;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.sink.SqlSink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The outputs of one attempt: handed to the job, then sealed and checked for the gate. */
public final class StagedOutputs {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final Claim claim;
  private final Store store;
  private final Ports ports;
  private final Markers markers;
  private final LocationGuard locations;
  private final Map<String, LiveOutput> outputs = new LinkedHashMap<>();
  private final List<Submission.Version> versions = new ArrayList<>();
  private final List<Submission.Results> results = new ArrayList<>();

  public StagedOutputs(Claim claim, Store store, Ports ports) {
    this.store = store;
    this.claim = claim;
    this.ports = ports;
    markers = new Markers(store.upkeep(), ports);
    locations = new LocationGuard(store.upkeep(), ports);
    for (Layout layout : claim.launched().layouts()) {
      outputs.put(
          layout.asset(), new LiveOutput(claim, layout, ports, () -> beforeStaging(layout)));
    }
  }

  public LiveOutput get(String asset) {
    return requireNonNull(outputs.get(asset));
  }

  /** Fails before the job has read the wrong data, or worked for nothing. */
  public void checkSinks() throws IOException {

    for (LiveOutput output : outputs.values()) {
      try {
        Layout layout = output.layout();
        if (!wasReported(layout)) {
          checkSetup(layout);
        }
        failOn(markers.objection(layout, output.slots(), isRebuilding(layout), isPlaced(layout)));
        failOn(markers.rolledBack(layout, slot -> !isRebuilding(layout)));
        // A job may yet write an unplaced output by itself, and then no folder is to be made for
        // it.
        failOn(
            isPlaced(layout)
                ? locations.take(layout, isRebuilding(layout), true)
                : locations.objection(layout, false, false));
      } catch (IOException e) {
        throw output.cannot("stage", e);
      }
    }
    Map<String, List<Pin>> inputs =
        claim.context().pins().stream()
            .filter(pin -> pin.version().isPresent())
            .collect(groupingBy(Pin::asset));
    for (var input : inputs.entrySet()) {
      try {
        failOn(markers.objectionToInput(input.getKey(), input.getValue()));
      } catch (SinkException e) {
        throw new JobFailure(
            e.failureClass(), "Cannot read %s: %s.".formatted(input.getKey(), e.getMessage()), e);
      }
    }
  }

  /**
   * Seals and checks what was staged, which gives {@link #versions} and {@link #results}.
   *
   * @param copy whether what wrote it may still be alive
   * @param movesCursor whether the job has changed its state
   */
  public void sealAndCheck(boolean copy, Map<String, Long> progress, boolean movesCursor)
      throws InterruptedException {
    Map<LiveOutput, List<Sink.Sealed>> sealed = new LinkedHashMap<>();
    for (LiveOutput output : outputs.values()) {
      if (output.reported().isEmpty()) {
        sealed.put(output, seal(output, copy));
      } else {
        versions.addAll(everySlotReported(output));
        output.slots().forEach(slot -> submit(output, slot, OutputCheck.Report.NONE, List.of()));
      }
    }
    Map<String, List<Place>> places = new HashMap<>();
    sealed.forEach(
        (output, parts) ->
            places.put(
                output.spec().asset(), parts.stream().map(part -> place(output, part)).toList()));
    for (var entry : sealed.entrySet()) {
      try {
        check(
            entry.getKey(),
            entry.getValue(),
            new RunSurroundings(claim, store, ports, entry.getKey(), places, progress),
            movesCursor);
      } catch (IOException e) {
        throw entry.getKey().cannot("check", e);
      }
    }
    // Last, so that a write during any of the checks is noticed.
    for (var entry : sealed.entrySet()) {
      try {
        Layout layout = entry.getKey().layout();
        ports.sink(layout).verify(layout, entry.getValue());
        failOn(markers.rolledBack(layout, slot -> layout.isIncremental() && !isRebuilding(layout)));
        // Another store, or a copy of this one, may have published there while the job ran.
        failOn(locations.take(layout, isRebuilding(layout), isPlaced(layout)));
      } catch (IOException e) {
        throw entry.getKey().cannot("publish", e);
      }
    }
  }

  public List<Submission.Version> versions() {
    return versions;
  }

  public List<Submission.Results> results() {
    return results;
  }

  /** Deletes what the attempt wrote. Not for one whose submission the store may yet accept. */
  public void discard() {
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

  /**
   * A missing folder outside the home may be on a disk that is not mounted, so none is made for it.
   */
  private boolean isRebuilding(Layout layout) {
    return claim.context().reason() == Reason.REPROCESSING
        && (!layout.sink().equals(OutputSpec.DEFAULT_SINK)
            || ports.has(layout)
            || Path.of(layout.location()).startsWith(claim.site().home()));
  }

  private void beforeStaging(Layout layout) throws IOException {
    if (wasReported(layout)) {
      checkSetup(layout);
    }
    failOn(locations.take(layout, isRebuilding(layout), isPlaced(layout)));
  }

  private void checkSetup(Layout layout) throws IOException {
    if (layout.connection().isPresent()) {
      ((SqlSink) ports.sink(layout)).checkSetup(layout, claim.launched().layouts());
    }
  }

  /** A job that writes its table by itself needs nothing of what a publication does. */
  private boolean wasReported(Layout layout) {
    return claim.launched().reported().contains(layout.asset());
  }

  private boolean isPlaced(Layout layout) {
    return claim.launched().placed().contains(layout.asset());
  }

  private static void failOn(Optional<String> objection) {
    if (objection.isPresent()) {
      throw new JobFailure(FailureClass.CONFLICT, objection.get());
    }
  }

  private List<Sink.Sealed> seal(LiveOutput output, boolean copy) {
    Layout layout = output.layout();
    if (output.hasUnfinishedWrite()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot publish %s: a write to it failed, or had not ended when the job returned. Let its exception end the job."
              .formatted(layout.asset()));
    }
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

  private void check(
      LiveOutput output, List<Sink.Sealed> sealed, Surroundings surroundings, boolean movesCursor)
      throws IOException, InterruptedException {
    List<OutputCheck.Report> reports =
        output.spec().contract().isPresent()
            ? evaluate(output, sealed, surroundings)
            : Collections.nCopies(sealed.size(), OutputCheck.Report.NONE);
    Map<Slot, Sink.Marker> shown =
        ports.sink(output.layout()).markers(output.layout(), output.slots());
    for (int i = 0; i < sealed.size(); i++) {
      Sink.Sealed version = sealed.get(i);
      submit(output, version.slot(), reports.get(i), conflicts(output, version, movesCursor));
      versions.add(
          new Submission.Version(
              version.slot(),
              claim.attemptId(),
              true,
              version.storageRef(),
              FileTotals.of(version.files()),
              version.rows().or(reports.get(i)::recordCount),
              version.fingerprint(),
              Optional.ofNullable(shown.get(version.slot()))));
    }
  }

  private List<Check> conflicts(LiveOutput output, Sink.Sealed version, boolean movesCursor)
      throws IOException {
    Layout layout = output.layout();
    if (!layout.isIncremental()) {
      return List.of();
    }
    boolean outOfOrder =
        Patience.briefly(() -> store.upkeep().outOfOrder(claim.lease().runId(), movesCursor))
            .contains(layout.asset());
    return WaitingOutput.conflicts(ports, layout, output.spec(), version, outOfOrder);
  }

  /**
   * A key that is unique among the staged rows can still repeat one in the table, and then its rule
   * has failed.
   */
  private static List<Check> withConflicts(List<Check> checks, List<Check> conflicts) {
    List<Check> all = new ArrayList<>(checks);
    for (Check conflict : conflicts) {
      int at = all.stream().map(Check::id).toList().indexOf(conflict.id());
      if (at < 0) {
        all.add(conflict);
      } else if (all.get(at).outcome() == CheckOutcome.PASSED
          || IncrementConflicts.losesData(conflict)) {
        all.set(at, conflict);
      }
    }
    return all;
  }

  private void submit(
      LiveOutput output, Slot slot, OutputCheck.Report ours, List<Check> conflicts) {
    OutputSpec spec = output.spec();
    TextReading reading =
        TextReading.of(
            spec.format().filter(format -> !format.equals("parquet")),
            spec.encoding(),
            spec.nullValues(),
            ours.layouts());
    results.add(
        new Submission.Results(
            slot,
            claim.attemptId(),
            withConflicts(output.emitted().after(ours, slot), conflicts),
            ours.fields().isEmpty() ? output.fields() : ours.fields(),
            Optional.of(reading).filter(it -> !it.equals(TextReading.NONE))));
  }

  private List<OutputCheck.Report> evaluate(
      LiveOutput output, List<Sink.Sealed> sealed, Surroundings surroundings)
      throws InterruptedException {
    Timeline timeline = output.layout().timeline();
    List<SealedOutput.Part> parts = new ArrayList<>();
    for (Sink.Sealed version : sealed) {
      Optional<Partition> partition = version.slot().partition();
      parts.add(
          new SealedOutput.Part(
              partition,
              partition.flatMap(timeline::interval).or(claim.context()::covers),
              place(output, version)));
    }
    return output
        .engine()
        .check(
            new SealedOutput(
                output.spec(),
                parts,
                timeline.zone(),
                claim.spec().policies().isSensitive(),
                surroundings));
  }

  private Place place(LiveOutput output, Sink.Sealed version) {
    return ports.sink(output.layout()).place(output.layout(), version);
  }
}
