package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.TextReading;
import dev.penstock.runtime.internal.model.Touch;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.Isolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.Closest;
import dev.penstock.runtime.internal.text.Redactor;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@link Run} that a job is handed, and all that it gathers for the final report. */
public final class LiveRun implements RunServices {
  private final Claim claim;
  private final Ports ports;
  private final Heartbeat heartbeat;
  private final Stop stop;
  private final Meters meters;
  private final StagedOutputs outputs;
  private final LiveRecords records;
  private final LiveState state;
  private final LiveLedger ledger;
  private final Upkeep upkeep;
  private final Map<Object, Companion> companions = new ConcurrentHashMap<>();
  private final long startedAt = System.nanoTime();
  private final @Nullable Harness harness = Harness.current();
  private volatile Context context;

  LiveRun(Claim claim, Store store, Ports ports, Heartbeat heartbeat, Stop stop, Meters meters) {
    this.claim = claim;
    this.ports = ports;
    this.heartbeat = heartbeat;
    this.stop = stop;
    this.meters = meters;
    context = claim.context();
    outputs = new StagedOutputs(claim, store, ports);
    records = new LiveRecords(claim, heartbeat, store);
    state = new LiveState(claim.launched().state());
    ledger = new LiveLedger(claim, store.ledger());
    upkeep = store.upkeep();
  }

  /** Runs the job, and makes what it wrote ready for the gate. */
  Submission produce(Job job) throws Exception {
    try {
      return work(job);
    } finally {
      companions.values().forEach(Companion::close);
    }
  }

  private Submission work(Job job) throws Exception {
    context = claim.context().resolvedBy(claim.references());
    outputs.checkSinks();
    stop.throwIfRequested();
    job.run(this);
    stop.throwIfRequested();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    // Taken now: a thread that the job left running must not move the cursor past what is sealed.
    Map<String, String> next = state.values();
    records.requireAcceptable();
    outputs.sealAndCheck(
        job instanceof CommandJob, heartbeat.progress(), !next.equals(claim.launched().state()));
    return new Submission(
        outputs.versions(), outputs.results(), next, records.tally(outputs.versions()));
  }

  @Override
  public PipelineSpec spec() {
    return claim.spec();
  }

  @Override
  public String namespace() {
    return claim.site().worker().namespace();
  }

  public StagedOutputs outputs() {
    return outputs;
  }

  @Override
  public Context context() {
    return context;
  }

  @Override
  public List<InputAsset> input(String asset) {
    requireDeclared("inputs", asset, spec().inputs().stream().map(InputSpec::asset).toList());
    return context.inputAssets().stream().filter(pin -> pin.asset().equals(asset)).toList();
  }

  @Override
  public OutputServices output(String asset) {
    String declared = Isolation.declared(asset);
    List<String> names = spec().outputs().stream().map(OutputSpec::asset).toList();
    List<String> known = names.stream().map(Isolation::declared).toList();
    requireDeclared("outputs", declared, known);
    return outputs.get(names.contains(asset) ? asset : names.get(known.indexOf(declared)));
  }

  @Override
  public LiveState state() {
    if (!spec().isIncremental()) {
      throw PipelineException.invalid(
          "Cannot keep state for %s: it has no output with mode append or merge. Use the run's interval instead."
              .formatted(spec().pipelineId()));
    }
    return state;
  }

  @Override
  public LiveRecords records() {
    return records;
  }

  @Override
  public void progress(String name, long value) {
    heartbeat.progress(name, value);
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
  public Redactor redactor() {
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
  public Ledger ledger() {
    return ledger;
  }

  @Override
  public void touched(Touch touch) {
    heartbeat.touches().add(touch, this::redactor);
  }

  @Override
  public DataSource connection(String name) {
    return harness == null ? ports.connections().get(name) : harness.connection(name);
  }

  @Override
  public @Nullable Harness harness() {
    return harness;
  }

  @Override
  public Optional<Layout> layoutOf(String asset) {
    return Patience.briefly(() -> upkeep.layout(asset));
  }

  @Override
  public List<String> sharedLocations(String asset) {
    return Patience.briefly(() -> upkeep.sharedLocations(asset));
  }

  @Override
  public Map<String, TextReading> readings(List<Pin> pins) {
    return Patience.briefly(() -> upkeep.readings(pins));
  }

  @Override
  public Upkeep.ColumnSources columnSources(String asset) {
    return Patience.briefly(() -> upkeep.columnSources(asset));
  }

  @Override
  public <T extends Companion> T companion(Object key, Class<T> type, Supplier<T> first) {
    return type.cast(companions.computeIfAbsent(key, unused -> first.get()));
  }

  private static void requireDeclared(String section, String asset, List<String> declared) {
    if (!declared.contains(asset)) {
      throw PipelineException.invalid(
          "Cannot use '%s': it is not among the definition's %s%s."
              .formatted(asset, section, Closest.hint(asset, declared)));
    }
  }
}
