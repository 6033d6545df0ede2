package dev.penstock.runtime.internal.publish;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.ProcessTable;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.quality.SealedPart;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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

  private final ClaimedAttempt claim;
  private final RuntimeStore store;
  private final WorkerPlugins plugins;
  private final SinkAgreement agreement;
  private final Map<String, DefaultRunOutput> outputs = new LinkedHashMap<>();
  private final List<GateSubmission.SubmittedVersion> versions = new ArrayList<>();
  private final List<GateSubmission.SubmittedResults> results = new ArrayList<>();

  public StagedOutputs(ClaimedAttempt claim, RuntimeStore store, WorkerPlugins plugins) {
    this.store = store;
    this.claim = claim;
    this.plugins = plugins;
    agreement = new SinkAgreement(claim, store, plugins);
    // A stream stages each step by itself.
    List<AssetLayout> staged = claim.spec().isStream() ? List.of() : claim.launched().layouts();
    for (AssetLayout layout : staged) {
      outputs.put(
          layout.asset(),
          new DefaultRunOutput(claim, layout, plugins, () -> agreement.beforeStaging(layout)));
    }
  }

  public DefaultRunOutput get(String asset) {
    return requireNonNull(outputs.get(asset));
  }

  /**
   * Compares the sinks of all outputs and inputs with the store before the job starts, so that it
   * neither reads the wrong data nor works for nothing.
   */
  public void checkSinks() throws IOException {
    for (DefaultRunOutput output : outputs.values()) {
      try {
        agreement.beforeJob(output.layout(), output.slots());
      } catch (IOException e) {
        throw output.cannot("stage", e);
      }
    }
    agreement.beforeReadingInputs();
  }

  /**
   * Seals and checks what was staged, which gives {@link #versions} and {@link #results}.
   *
   * @param copy whether what wrote it may still be alive
   * @param movesCursor whether the job has changed its state
   */
  public void sealAndCheck(boolean copy, Map<String, Long> progress, boolean movesCursor)
      throws InterruptedException {
    Map<DefaultRunOutput, List<Sink.Sealed>> sealed = new LinkedHashMap<>();
    for (DefaultRunOutput output : outputs.values()) {
      if (output.reported().isEmpty()) {
        sealed.put(output, seal(output, copy));
      } else {
        versions.addAll(everySlotReported(output));
        output.slots().forEach(slot -> submit(output, slot, ContractReport.NONE, List.of()));
      }
    }
    Map<String, List<DataLocation>> places = new HashMap<>();
    sealed.forEach(
        (output, parts) ->
            places.put(
                output.spec().asset(),
                parts.stream()
                    .map(part -> plugins.sink(output.layout()).locate(output.layout(), part))
                    .toList()));
    for (var entry : sealed.entrySet()) {
      try {
        check(
            entry.getKey(),
            entry.getValue(),
            requireNonNull(places.get(entry.getKey().spec().asset())),
            new DefaultRunFacts(claim, store, plugins, entry.getKey(), places, progress),
            movesCursor);
      } catch (IOException e) {
        throw entry.getKey().cannot("check", e);
      }
    }
    // This comes last, so that it notices a write that was made during any of the checks.
    for (var entry : sealed.entrySet()) {
      try {
        AssetLayout layout = entry.getKey().layout();
        plugins.sink(layout).requireUnchanged(layout, entry.getValue());
        agreement.beforeSubmitting(layout);
      } catch (IOException e) {
        throw entry.getKey().cannot("publish", e);
      }
    }
  }

  public List<GateSubmission.SubmittedVersion> versions() {
    return versions;
  }

  public List<GateSubmission.SubmittedResults> results() {
    return results;
  }

  /**
   * Deletes what the attempt wrote. Do not call it while the store may still accept the attempt's
   * submission.
   */
  public void discard() {
    for (DefaultRunOutput output : outputs.values()) {
      try {
        if (output.isStaged()) {
          plugins.sink(output.layout()).discard(output.layout(), claim.attemptId());
        }
      } catch (IOException e) {
        LOG.warn("Cannot delete unpublished output yet: {}.", IoErrors.describe(e));
      }
    }
  }

  private List<Sink.Sealed> seal(DefaultRunOutput output, boolean copy) {
    AssetLayout layout = output.layout();
    if (output.hasUnfinishedWrite()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot publish %s: a write to it failed, or had not ended when the job returned. Let its exception end the job."
              .formatted(layout.asset()));
    }
    if (layout.isInPlace() && !layout.isIncremental() && !output.isStaged()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          (layout.staging().isFolder()
                  ? "Cannot publish %s: the job never asked for its staging folder. To publish no rows, write an empty file."
                  : "Cannot publish %s: the job never asked for its staging table. To publish no rows, call table() and leave it empty.")
              .formatted(layout.asset()));
    }
    boolean gateJudges =
        output.spec().contract().isPresent() && !claim.spec().policies().reportOnly();
    try {
      String staging = output.stage();
      if (layout.staging() == StagingKind.LOCAL_FOLDER) {
        requireClosed(layout, List.of(staging));
      }
      List<Sink.Sealed> sealed =
          plugins.sink(layout).seal(layout, claim.attemptId(), output.slots(), copy);
      if (layout.isLocalFolder()) {
        // A thread that the job left behind may have opened a file just before it was moved.
        requireClosed(layout, sealed.stream().map(Sink.Sealed::storageRef).toList());
      }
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

  /** The end of a file that is still open may be in its writer's buffer. */
  private static void requireClosed(AssetLayout layout, List<String> places) throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String place : places) {
      Path folder = Path.of(place);
      folders.add(Files.isDirectory(folder) ? folder.toRealPath() : folder);
    }
    Optional<Path> open = ProcessTable.SYSTEM.unclosedFile(folders);
    if (open.isPresent()) {
      Path folder = folders.stream().filter(open.get()::startsWith).findFirst().orElseThrow();
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot seal %s: '%s' is still open for writing, so it may be incomplete. Close every file, and end every thread and process that writes one, before returning."
              .formatted(layout.asset(), folder.relativize(open.get())));
    }
  }

  private static List<GateSubmission.SubmittedVersion> everySlotReported(DefaultRunOutput output) {
    List<GateSubmission.SubmittedVersion> reported = output.reported();
    if (reported.size() < output.slots().size()) {
      throw PipelineException.invalid(
          "Cannot record %s: the job reported %s of its %s partitions. Report each one."
              .formatted(output.spec().asset(), reported.size(), output.slots().size()));
    }
    return reported;
  }

  private void check(
      DefaultRunOutput output,
      List<Sink.Sealed> sealed,
      List<DataLocation> places,
      RunFacts surroundings,
      boolean movesCursor)
      throws IOException, InterruptedException {
    List<ContractReport> reports = evaluate(output, sealed, places, surroundings);
    Map<AssetSlot, Sink.Marker> shown =
        plugins.sink(output.layout()).markers(output.layout(), output.slots());
    for (int i = 0; i < sealed.size(); i++) {
      Sink.Sealed version = sealed.get(i);
      submit(output, version.slot(), reports.get(i), conflicts(output, version, movesCursor));
      versions.add(
          new GateSubmission.SubmittedVersion(
              version.slot(),
              claim.attemptId(),
              true,
              version.storageRef(),
              output.layout().isInPlace() ? FileTotals.NONE : FileTotals.of(version.files()),
              version.rows().or(reports.get(i)::recordCount),
              version.fingerprint(),
              Optional.ofNullable(shown.get(version.slot()))));
    }
  }

  private List<StoredCheckResult> conflicts(
      DefaultRunOutput output, Sink.Sealed version, boolean movesCursor) throws IOException {
    AssetLayout layout = output.layout();
    if (!layout.isIncremental()) {
      return List.of();
    }
    boolean outOfOrder =
        StoreRetry.briefly(() -> store.upkeep().outOfOrder(claim.lease().runId(), movesCursor))
            .contains(layout.asset());
    return HeldOutputCheck.conflicts(plugins, layout, output.spec(), version, outOfOrder);
  }

  /**
   * Adds the conflicts to the results. A conflict replaces a passed result of the same rule, since
   * a key that is unique among the staged rows can still repeat one in the table.
   */
  private static List<StoredCheckResult> withConflicts(
      List<StoredCheckResult> checks, List<StoredCheckResult> conflicts) {
    List<StoredCheckResult> all = new ArrayList<>(checks);
    for (StoredCheckResult conflict : conflicts) {
      int at = all.stream().map(StoredCheckResult::id).toList().indexOf(conflict.id());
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
      DefaultRunOutput output,
      AssetSlot slot,
      ContractReport ours,
      List<StoredCheckResult> conflicts) {
    OutputSpec spec = output.spec();
    TextFileFormat reading =
        TextFileFormat.of(
            spec.format().filter(format -> !format.equals("parquet")),
            spec.encoding(),
            spec.nullValues(),
            ours.layouts());
    results.add(
        new GateSubmission.SubmittedResults(
            slot,
            claim.attemptId(),
            withConflicts(output.emitted().after(ours, slot), conflicts),
            ours.fields().isEmpty() ? output.fields() : ours.fields(),
            Optional.of(reading).filter(it -> !it.equals(TextFileFormat.NONE))));
  }

  private List<ContractReport> evaluate(
      DefaultRunOutput output,
      List<Sink.Sealed> sealed,
      List<DataLocation> places,
      RunFacts surroundings)
      throws InterruptedException {
    PartitionTimeline timeline = output.layout().timeline();
    List<SealedPart> parts = new ArrayList<>();
    for (int i = 0; i < sealed.size(); i++) {
      Optional<Partition> partition = sealed.get(i).slot().partition();
      parts.add(
          new DefaultSealedOutput.DefaultPart(
              partition,
              partition.flatMap(timeline::interval).or(claim.context()::covers),
              places.get(i)));
    }
    return new OutputChecker(claim, plugins.checks(), output).run(parts, surroundings);
  }
}
