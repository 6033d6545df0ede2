package dev.penstock.testkit.format;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.RunRecord;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A store, the folder of its definitions and files, and a worker that names no real host. */
record StoryEnvironment(Path root, RuntimeStore store) {
  private static final WorkerIdentity WORKER =
      new WorkerIdentity(
          "1@worker", Optional.of("0a1b2c3"), Optional.empty(), Optional.empty(), "default");

  static Partition day(int day) {
    return new Partition("day", LocalDate.of(2026, 7, day).toString());
  }

  static Job writes(String text) {
    return run -> {
      String asset = run.context().outputAssets().get(0).asset();
      Files.writeString(run.output(asset).directory().resolve("data.csv"), text);
    };
  }

  Path home() {
    return root.resolve("home");
  }

  PipelineRuntime runtime() {
    return new DefaultPipelineRuntime(
        store,
        new WorkerSite(home(), Map.of(), WORKER),
        WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), Map.of())),
        new SimpleMeterRegistry());
  }

  Definition definition(String pipelineId) {
    return Definition.load(root.resolve(pipelineId + ".yaml"));
  }

  RunRequest.Builder request(String pipelineId, int day) {
    return RunRequest.builder(definition(pipelineId)).date(day(day).date());
  }

  /** The latest for that day. */
  RunRecord run(String pipelineId, int day) {
    return store.runs().list(pipelineId, 100).stream()
        .filter(run -> run.context().date().equals(day(day).date()))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Launches as a worker does, but runs no job and asks no sink. Any output is an Iceberg table.
   */
  AttemptStore.LaunchReply claim(RunRequest given) {
    DefaultRunRequest request = (DefaultRunRequest) given;
    PipelineSpec spec = request.definition().spec();
    List<AssetLayout> layouts =
        spec.outputs().stream()
            .map(
                output ->
                    new AssetLayout(
                        output.asset(),
                        output.sink(),
                        output.location().orElseThrow(),
                        output.table(),
                        output.partitionKey(),
                        spec.timeline(),
                        new DatasetName("s3://lake", output.asset()),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()))
            .toList();
    return store
        .workers()
        .launch(
            new LaunchCommand(
                UniqueIds.next(),
                UniqueIds.next(),
                spec,
                root.toString(),
                request.ask(),
                layouts,
                WORKER,
                request.origin()));
  }

  /** Takes an increment as far as PUBLISHING, and returns its run's id. */
  String submit(RunRequest request, String cursor) {
    AttemptStore.LaunchReply launched = claim(request);
    AssetLayout layout = launched.layouts().get(0);
    AssetSlot slot = AssetSlot.whole(layout.asset());
    GateSubmission.SubmittedVersion version =
        new GateSubmission.SubmittedVersion(
            slot,
            ((StoredAttempt) launched.run().attempts().get(0)).id(),
            true,
            layout.location(),
            FileTotals.NONE,
            Optional.of(40L),
            "",
            store.upkeep().pointer(slot).map(PublicationStore.SlotPointer::marker));
    return store
        .workers()
        .decide(
            new AttemptStore.AttemptLease(launched.run().runId(), 1),
            new GateSubmission(
                List.of(version), List.of(), Map.of("cursor", cursor), AttemptProgress.NONE))
        .run()
        .runId();
  }
}
