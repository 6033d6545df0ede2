package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One launch of a stream that a test moves on by hand, with no broker and no heartbeat. It reads
 * partition 0 of the topic {@code raw}, and writes one row for each record to partition 0 of each
 * output.
 */
public final class ScriptedStream {
  public static final String YAML =
      """
      pipeline: cases
      runtime: kafka
      inputs: [{asset: raw.cases, topic: raw, connection: main}]
      outputs: [{asset: silver.cases, topic: cases, connection: main, event_time: at}]
      """;
  public static final String RULE = "few_nulls";

  private final RuntimeStore store;
  private final AttemptStore.LaunchReply launched;

  /** Launches the stream, which may or may not claim it. */
  public ScriptedStream(ControlPlane controlPlane, Definition definition) {
    this(controlPlane, definition, Optional.empty());
  }

  public ScriptedStream(ControlPlane controlPlane, Definition definition, Optional<String> gitSha) {
    store = RuntimeStore.of(controlPlane);
    PipelineSpec spec = ((LoadedDefinition) definition).spec();
    List<AssetLayout> layouts =
        spec.outputs().stream()
            .map(
                output ->
                    new AssetLayout(
                        output.asset(),
                        output.sink(),
                        output.location().orElseThrow(),
                        output.table(),
                        Optional.empty(),
                        spec.timeline(),
                        new DatasetName("kafka://broker:9092", output.location().orElseThrow()),
                        Optional.empty(),
                        Optional.empty(),
                        output.streamed()))
            .toList();
    RunOptions ask =
        new RunOptions(
            Optional.empty(),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            false,
            false,
            Optional.empty());
    WorkerIdentity worker =
        new WorkerIdentity("worker", gitSha, Optional.empty(), Optional.empty(), "default");
    launched =
        store
            .workers()
            .launch(
                new LaunchCommand(
                    UniqueIds.next(),
                    UniqueIds.next(),
                    spec,
                    "/jobs",
                    ask,
                    layouts,
                    worker,
                    LaunchOrigin.NONE));
  }

  /** Launches the stream, and settles it as if its sink showed the head. */
  public static ScriptedStream started(ControlPlane store, Definition definition) {
    ScriptedStream stream = new ScriptedStream(store, definition);
    assertThat(stream.isClaimed()).as("claimed").isTrue();
    assertThat(stream.settle(stream.state().head().map(stream::marker)).ended()).isEmpty();
    return stream;
  }

  public static StreamPosition at(long offset) {
    return new StreamPosition(
        Map.of("raw", new StreamPosition.TopicOffsets("id", Map.of(0, offset))));
  }

  public static long offset(StreamPosition position) {
    return position.offset("raw", 0).orElse(0L);
  }

  public boolean isClaimed() {
    return launched.claimed();
  }

  public String runId() {
    return launched.run().runId();
  }

  /** False once its run has been pruned. */
  public boolean isKnown() {
    return store.runs().find(runId()).isPresent();
  }

  public RunRecord run() {
    return store.runs().find(runId()).orElseThrow();
  }

  public AttemptStore.AttemptLease lease() {
    return new AttemptStore.AttemptLease(runId(), launched.run().context().attempt());
  }

  public StreamState state() {
    return store.streams().state(lease()).state();
  }

  public StreamStore.StreamReply settle(Optional<StepMarker> marker) {
    return store.streams().settle(lease(), marker);
  }

  /** The next step, with one row for each event time. */
  public StepSubmission next(Instant watermark, Instant... events) {
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    Stream.of(events).forEach(event -> times.add(event.toEpochMilli()));
    return next(
        watermark,
        new StepSubmission.StepOutput(
            events.length, times.spans(), List.of(), List.of(), Map.of(), Map.of()));
  }

  /** The next step, with as many records as the output has rows. */
  public StepSubmission next(Instant watermark, StepSubmission.StepOutput output) {
    StreamState state = state();
    long from = state.latest().map(step -> offset(step.position())).orElse(0L);
    return new StepSubmission(
        state.nextStep(),
        UniqueIds.next(),
        false,
        at(from + output.rows()),
        Optional.of(watermark),
        output.rows(),
        0,
        forEachOutput(output),
        Map.of(),
        "");
  }

  /** The step that carries out a reset. */
  public StepSubmission resetTo(long offset) {
    return new StepSubmission(
        state().nextStep(),
        UniqueIds.next(),
        true,
        at(offset),
        Optional.empty(),
        0,
        0,
        forEachOutput(StepSubmission.StepOutput.NONE),
        Map.of(),
        "");
  }

  /** Rows that all break {@link #RULE}, and of which some are forgiven. */
  public static StepSubmission.StepOutput breaking(long rows, Optional<Long> forgiven) {
    StoredCheckResult failed =
        new StoredCheckResult(
            RULE, CheckOutcome.FAILED, Severity.ERROR, Optional.empty(), "Too many nulls.");
    return new StepSubmission.StepOutput(
        rows,
        EventSpans.NONE,
        List.of(failed),
        List.of(),
        Map.of(RULE, rows),
        forgiven.map(count -> Map.of(RULE, count)).orElse(Map.of()));
  }

  public StreamStore.StreamReply submit(StepSubmission step) {
    return store.streams().decide(lease(), step);
  }

  /** Has the store decide a step that it must allow. */
  public DecidedStep decide(StepSubmission step) {
    StreamStore.StreamReply reply = submit(step);
    assertThat(reply.ended()).as(() -> "the end of " + run().failure()).isEmpty();
    return reply.state().find(step.version()).orElseThrow();
  }

  public StreamStore.StreamReply confirm(DecidedStep step) {
    return store.streams().confirm(lease(), step.number(), marker(step).written());
  }

  /** Decides and confirms a step. */
  public DecidedStep commit(StepSubmission submission) {
    DecidedStep step = decide(submission);
    confirm(step);
    return step;
  }

  /** The marker of a step whose rows have the same offsets as its input. */
  public StepMarker marker(DecidedStep step) {
    long end = offset(step.submission().position());
    Map<String, OffsetRanges> written = new TreeMap<>();
    launched.layouts().stream()
        .filter(AssetLayout::isTopic)
        .forEach(
            layout ->
                written.put(
                    layout.asset(),
                    new OffsetRanges(
                        layout.location(),
                        "id",
                        Map.of(0, end - step.submission().output(layout.asset()).rows()),
                        Map.of(0, end))));
    return step.marker("store", written);
  }

  public void report(long end) {
    store.streams().report(lease(), at(end));
  }

  /** Ends the attempt as a job does that returns. */
  public AttemptStore.EndReply finish() {
    return store
        .workers()
        .decide(lease(), new GateSubmission(List.of(), List.of(), Map.of(), AttemptProgress.NONE));
  }

  /** Ends the attempt as a job does that was told to shut down. */
  public AttemptStore.EndReply fail() {
    return store
        .workers()
        .fail(
            lease(), StoredFailure.of(FailureClass.TRANSIENT, "Shut down."), AttemptProgress.NONE);
  }

  private Map<String, StepSubmission.StepOutput> forEachOutput(StepSubmission.StepOutput output) {
    return launched.layouts().stream()
        .collect(Collectors.toMap(AssetLayout::asset, layout -> output));
  }
}
