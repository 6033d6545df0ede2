package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.internal.publish.StagedOutputs;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.StreamMeters;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import io.micrometer.core.instrument.MeterRegistry;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@link Run} that a job is handed. It gathers what the attempt submits to the gate. */
public final class DefaultRun implements RunServices {
  /** A job that writes through other processes. They may outlive it, so its files are copied. */
  public interface ExternalJob extends Job {}

  private final ClaimedAttempt claim;
  private final WorkerPlugins plugins;
  private final LeaseHeartbeat heartbeat;
  private final StopSignal stop;
  private final RuntimeMeters meters;
  private final StagedOutputs outputs;
  private final DefaultRecords records;
  private final DefaultPipelineState state;
  private final RunEffects ledger;
  private final PublicationStore upkeep;
  private final Optional<StreamSession> stream;
  private final Map<Object, AttemptResource> resources = new ConcurrentHashMap<>();
  private final long startedAt = System.nanoTime();
  private final @Nullable TestHarness harness = TestHarness.current();
  private volatile DefaultRunContext context;

  DefaultRun(
      ClaimedAttempt claim,
      RuntimeStore store,
      WorkerPlugins plugins,
      LeaseHeartbeat heartbeat,
      StopSignal stop,
      RuntimeMeters meters) {
    this.claim = claim;
    this.plugins = plugins;
    this.heartbeat = heartbeat;
    this.stop = stop;
    this.meters = meters;
    context = claim.context();
    outputs = new StagedOutputs(claim, store, plugins);
    records = new DefaultRecords(claim, heartbeat, store);
    state = new DefaultPipelineState(claim.launched().state());
    ledger = new RunEffects(claim, store.ledger());
    upkeep = store.upkeep();
    stream =
        claim.spec().stream()
            .map(
                it ->
                    new StreamSession(
                        this,
                        claim,
                        store.streams(),
                        plugins,
                        new StreamMeters(meters.registry(), claim.spec().pipelineId())));
  }

  /** Runs the job, and then seals and checks what it wrote. */
  GateSubmission runAndCheck(Job job) throws Exception {
    Optional<StreamMeters> gauges = stream.map(StreamSession::openMeters);
    try {
      return runJob(job);
    } finally {
      gauges.ifPresent(StreamMeters::close);
      resources.values().forEach(AttemptResource::close);
    }
  }

  private GateSubmission runJob(Job job) throws Exception {
    context = claim.context().resolvedBy(claim.references());
    outputs.checkSinks();
    stop.throwIfRequested();
    job.run(this);
    stop.throwIfRequested();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (stream.isPresent()) {
      return new GateSubmission(
          List.of(), List.of(), Map.of(), heartbeat.progressReport(Optional.empty()));
    }
    // The state is copied now, so that a leftover thread cannot move it past the sealed rows.
    Map<String, String> next = state.values();
    records.requireAcceptable();
    outputs.sealAndCheck(
        job instanceof ExternalJob, heartbeat.progress(), !next.equals(claim.launched().state()));
    return new GateSubmission(
        outputs.versions(), outputs.results(), next, records.progressReport(outputs.versions()));
  }

  @Override
  public PipelineSpec spec() {
    return claim.spec();
  }

  @Override
  public StreamSession stream() {
    return stream.orElseThrow(
        () ->
            PipelineException.invalid(
                "Cannot run %s as a stream: its definition is a batch job's. Set 'runtime: kafka', or add 'stream' to a Spark job."
                    .formatted(spec().pipelineId())));
  }

  @Override
  public String namespace() {
    return claim.site().worker().namespace();
  }

  public StagedOutputs outputs() {
    return outputs;
  }

  @Override
  public DefaultRunContext context() {
    return context;
  }

  @Override
  public List<InputAsset> input(String asset) {
    requireDeclared("inputs", asset, spec().inputs().stream().map(InputSpec::asset).toList());
    return context.inputAssets().stream().filter(pin -> pin.asset().equals(asset)).toList();
  }

  @Override
  public OutputServices output(String asset) {
    if (stream.isPresent()) {
      throw PipelineException.invalid(
          "Cannot stage %s: %s is a stream, which publishes in steps. Start it with Streaming.main or SparkStream, or remove its stream settings."
              .formatted(asset, spec().pipelineId()));
    }
    String declared = BackfillIsolation.declared(asset);
    List<String> names = spec().outputs().stream().map(OutputSpec::asset).toList();
    List<String> known = names.stream().map(BackfillIsolation::declared).toList();
    requireDeclared("outputs", declared, known);
    return outputs.get(names.contains(asset) ? asset : names.get(known.indexOf(declared)));
  }

  @Override
  public DefaultPipelineState state() {
    if (!spec().isIncremental()) {
      throw PipelineException.invalid(
          "Cannot keep state for %s: it has no output with mode append or merge. Use the run's interval instead."
              .formatted(spec().pipelineId()));
    }
    return state;
  }

  @Override
  public DefaultRecords records() {
    return records;
  }

  @Override
  public void progress(String name, long value) {
    heartbeat.progress(name, value);
  }

  @Override
  public void usage(String name, double amount) {
    if (!Double.isFinite(amount)) {
      throw PipelineException.invalid("Cannot record that usage: its amount is " + amount + ".");
    }
    usageRecorder().add(name, BigDecimal.valueOf(amount));
  }

  @Override
  public void addRemoteCpu(Duration time) {
    usageRecorder().addRemoteCpu(time);
  }

  public UsageRecorder usageRecorder() {
    return heartbeat.usage();
  }

  @Override
  public void throwIfStopped() {
    stop.throwIfRequested();
  }

  @Override
  public boolean isLeaseInDoubt() {
    return heartbeat.isInDoubt();
  }

  @Override
  public Optional<Duration> timeLeft() {
    return spec()
        .limits()
        .timeout()
        .map(timeout -> timeout.minusNanos(System.nanoTime() - startedAt))
        .map(left -> harness == null ? left : left.minus(harness.skipped()))
        .map(left -> left.isNegative() ? Duration.ZERO : left);
  }

  @Override
  public boolean isStopped() {
    return stop.isRequestedOrClosed();
  }

  @Override
  public boolean sleep(Duration time) throws InterruptedException {
    return !stop.awaitRequestOrClose(time);
  }

  @Override
  public SecretRedactor redactor() {
    return claim.references().redactor();
  }

  @Override
  public Classification classification() {
    return spec().policies().classification();
  }

  @Override
  public MeterRegistry meterRegistry() {
    return meters.registry();
  }

  @Override
  public RunEffects ledger() {
    return ledger;
  }

  @Override
  public void touched(DatasetAccess touch) {
    heartbeat.datasets().add(touch, this::redactor);
  }

  @Override
  public DataSource connection(String name) {
    return harness == null ? plugins.connections().get(name) : harness.connection(name);
  }

  @Override
  public NamedConnections connections() {
    return plugins.connections();
  }

  @Override
  public @Nullable TestHarness harness() {
    return harness;
  }

  @Override
  public Optional<AssetLayout> layoutOf(String asset) {
    return StoreRetry.briefly(() -> upkeep.layout(asset));
  }

  @Override
  public List<String> sharedLocations(String asset) {
    return StoreRetry.briefly(() -> upkeep.sharedLocations(asset));
  }

  @Override
  public Map<String, TextFileFormat> readings(List<PinnedInput> pins) {
    return StoreRetry.briefly(() -> upkeep.readings(pins));
  }

  @Override
  public PublicationStore.ColumnSources columnSources(String asset) {
    return StoreRetry.briefly(() -> upkeep.columnSources(asset));
  }

  @Override
  public <T extends AttemptResource> T companion(Object key, Class<T> type, Supplier<T> first) {
    return type.cast(resources.computeIfAbsent(key, unused -> first.get()));
  }

  private static void requireDeclared(String section, String asset, List<String> declared) {
    if (!declared.contains(asset)) {
      throw PipelineException.invalid(
          "Cannot use '%s': it is not among the definition's %s%s."
              .formatted(asset, section, SpellingHint.hint(asset, declared)));
    }
  }
}
