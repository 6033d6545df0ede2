package dev.penstock.benchmarks.store;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * A stream with no broker, which makes an engine's calls to a store under a clock that it moves.
 */
final class SimulatedStream implements AutoCloseable {
  private static final int PARTITIONS = 12;
  private static final int RULES = 20;
  private static final long RECORDS_A_PARTITION = 1_000;
  private static final String ASSET = "silver.cases";
  private static final String STREAM =
      """
      pipeline: cases
      owner: benchmarks
      runtime: kafka
      inputs: [{asset: raw.cases, topic: raw, connection: main}]
      outputs: [{asset: silver.cases, topic: cases, connection: main, event_time: at}]
      """;

  private final JdbcStore store;
  private final PipelineRuntime runtime;
  private final AttemptStore.AttemptLease lease;
  private final Definition reader =
      Definition.builder("daily", "benchmarks")
          .input(Input.of(ASSET))
          .output(Output.of("gold.daily").partitionKey("day"))
          .build();
  private final Handle clock;
  private Instant now;
  private long nextStep;
  private long offset;

  SimulatedStream(String url, Path home, Instant start) throws IOException {
    now = start;
    // The store reads PostgreSQL's clock, so a function earlier in the search path stands in for
    // that.
    clock = Jdbi.open(url);
    clock.execute("CREATE SEQUENCE simulated_time START " + start.getEpochSecond());
    clock.execute(
        "CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT to_timestamp(last_value) FROM simulated_time'");
    store = (JdbcStore) JdbcControlPlane.builder(url + "&currentSchema=public,pg_catalog").open();
    runtime = PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
    Path file = Files.writeString(Files.createDirectories(home).resolve("cases.yaml"), STREAM);
    PipelineSpec spec = ((LoadedDefinition) Definition.load(file)).spec();
    OutputSpec output = spec.outputs().get(0);
    AssetLayout layout =
        new AssetLayout(
            ASSET,
            output.sink(),
            "cases",
            Optional.empty(),
            Optional.empty(),
            spec.timeline(),
            new DatasetName("kafka://broker:9092", "cases"),
            Optional.empty(),
            Optional.empty(),
            output.streamed());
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
        new WorkerIdentity(
            "benchmarks", Optional.empty(), Optional.empty(), Optional.empty(), "default");
    RunRecord run =
        store
            .workers()
            .launch(
                new LaunchCommand(
                    UniqueIds.next(),
                    UniqueIds.next(),
                    spec,
                    home.toString(),
                    ask,
                    List.of(layout),
                    worker,
                    LaunchOrigin.NONE))
            .run();
    lease = new AttemptStore.AttemptLease(run.runId(), run.context().attempt());
    nextStep = store.streams().settle(lease, Optional.empty()).state().nextStep();
  }

  Instant now() {
    return now;
  }

  /**
   * Makes a step after a pause, and returns the nanoseconds that deciding and confirming it took.
   */
  long step(Duration pause) {
    Instant before = now;
    now = now.plus(pause);
    clock.execute("SELECT setval('simulated_time', ?)", now.getEpochSecond());
    long from = offset;
    offset += RECORDS_A_PARTITION;
    StepSubmission step = submission(before);
    Map<String, OffsetRanges> written =
        Map.of(ASSET, new OffsetRanges("cases", "id", offsets(from), offsets(offset)));
    long start = System.nanoTime();
    store.streams().decide(lease, step);
    StreamState state = store.streams().confirm(lease, step.number(), written).state();
    long nanos = System.nanoTime() - start;
    if (!state.position().equals(step.position())) {
      throw new IllegalStateException("Step " + step.number() + " was not confirmed.");
    }
    nextStep = state.nextStep();
    return nanos;
  }

  /** Makes the calls that a job makes every few seconds beside its steps. */
  void report() {
    store.workers().renew(lease, AttemptProgress.NONE);
    store.streams().report(lease, position(offset + RECORDS_A_PARTITION));
  }

  /** Runs the daily batch job, which pins the steps that it reads. */
  void read(LocalDate day) {
    RunResult result =
        runtime.execute(
            RunRequest.builder(reader).date(day).build(),
            run -> {
              RunOutput output = run.output("gold.daily");
              Files.writeString(
                  output.directory(output.partitions().get(0)).resolve("total.csv"), "cases\n1\n");
            });
    if (result.run().publication() != Publication.PUBLISHED) {
      throw new IllegalStateException(result.summary());
    }
  }

  @Override
  public void close() {
    store.close();
    clock.close();
  }

  private StepSubmission submission(Instant since) {
    long rows = PARTITIONS * RECORDS_A_PARTITION;
    EventSpans times =
        new EventSpans(
            List.of(
                new EventSpans.MinuteSpan(since.getEpochSecond() / 60, now.getEpochSecond() / 60)));
    List<StoredCheckResult> checks =
        IntStream.range(0, RULES)
            .mapToObj(
                rule ->
                    new StoredCheckResult(
                        "column_" + rule + "_required",
                        CheckOutcome.PASSED,
                        Severity.ERROR,
                        Optional.of(BigDecimal.ZERO),
                        "0 of " + offset + " rows have no value."))
            .toList();
    List<SchemaField> fields =
        IntStream.range(0, RULES)
            .mapToObj(column -> new SchemaField("column_" + column, "string", false))
            .toList();
    // The window has a tally for each rule in each of its slices.
    String window = (offset + ",").repeat(RULES * 20);
    return new StepSubmission(
        nextStep,
        UniqueIds.next(),
        false,
        position(offset),
        Optional.of(now.minusSeconds(30)),
        rows,
        0,
        Map.of(
            ASSET, new StepSubmission.StepOutput(rows, times, checks, fields, Map.of(), Map.of())),
        Map.of(),
        window);
  }

  private static StreamPosition position(long offset) {
    return new StreamPosition(
        Map.of("raw", new StreamPosition.TopicOffsets("id", offsets(offset))));
  }

  private static Map<Integer, Long> offsets(long offset) {
    return IntStream.range(0, PARTITIONS)
        .boxed()
        .collect(Collectors.toMap(partition -> partition, partition -> offset));
  }
}
