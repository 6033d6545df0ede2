package dev.penstock.testkit.format;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.Connections;
import dev.penstock.runtime.internal.launch.Request;
import dev.penstock.runtime.internal.launch.Site;
import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.FileTotals;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredAttempt;
import dev.penstock.runtime.internal.model.Worker;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.protocol.Tally;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.run.Engine;
import dev.penstock.runtime.internal.run.Ports;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.RunRecord;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A store, the folder of its definitions and files, and a worker that names no real host. */
record StoryEnvironment(Path root, Store store) {
  private static final Worker WORKER =
      new Worker("1@worker", Optional.of("0a1b2c3"), Optional.empty(), Optional.empty(), "default");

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
    return new Engine(
        store,
        new Site(home(), Map.of(), WORKER),
        Ports.find(List.of(), new Connections(Map.of(), Map.of())),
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
  Workers.Launched claim(RunRequest given) {
    Request request = (Request) given;
    PipelineSpec spec = request.definition().spec();
    List<Layout> layouts =
        spec.outputs().stream()
            .map(
                output ->
                    new Layout(
                        output.asset(),
                        output.sink(),
                        output.location().orElseThrow(),
                        output.table(),
                        output.partitionKey(),
                        spec.timeline(),
                        new DatasetName("s3://lake", output.asset()),
                        Optional.empty()))
            .toList();
    return store
        .workers()
        .launch(
            new Launch(
                Ids.next(),
                Ids.next(),
                spec,
                root.toString(),
                request.ask(),
                layouts,
                WORKER,
                request.origin()));
  }

  /** Takes an increment as far as PUBLISHING, and returns its run's id. */
  String submit(RunRequest request, String cursor) {
    Workers.Launched launched = claim(request);
    Layout layout = launched.layouts().get(0);
    Slot slot = Slot.whole(layout.asset());
    Submission.Version version =
        new Submission.Version(
            slot,
            ((StoredAttempt) launched.run().attempts().get(0)).id(),
            true,
            layout.location(),
            FileTotals.NONE,
            Optional.of(40L),
            "",
            store.upkeep().pointer(slot).map(Upkeep.Pointer::marker));
    return store
        .workers()
        .decide(
            new Workers.Lease(launched.run().runId(), 1),
            new Submission(
                List.of(version),
                List.of(),
                Map.of("cursor", cursor),
                new Tally(Map.of(), List.of(), Optional.empty())))
        .run()
        .runId();
  }
}
