package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.launch.Request;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.launch.Site;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link PipelineRuntime}: takes a request to a claim, and a claim to a result. */
public final class Engine implements PipelineRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration LAUNCH_PATIENCE = Duration.ofSeconds(3);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(10);

  /** Whoever owns the JVM. */
  public interface Host {
    /** Takes the result, once. A shutdown waits for this call, but not for what follows it. */
    default void ended(RunResult result) {}

    /** Learns that a stopped job has not ended in time, and has been given up. */
    default void stuck(ExitCode code) {}
  }

  private final Store store;
  private final Site site;
  private final Ports ports;
  private final Meters meters;
  private final Housekeeping housekeeping;
  private final Deliveries deliveries;

  public Engine(Store store, Site site, Ports ports, MeterRegistry registry) {
    this.store = store;
    this.site = site;
    this.ports = ports;
    meters = new Meters(registry);
    housekeeping = new Housekeeping(store.upkeep(), ports);
    deliveries = new Deliveries(store.outbox(), ports.subscribers());
  }

  /** With the settings of a process, and whatever ports its classpath has. */
  public static Engine forProcess(Store store, Settings settings) {
    Site site = new Site(settings.home(), settings.environment(), settings.worker());
    Ports ports = Ports.find(List.of(), Optional.empty(), List.of());
    return new Engine(store, site, ports, Metrics.globalRegistry);
  }

  @Override
  public RunResult execute(RunRequest request, Job job) {
    return execute((Request) request, job, new Host() {});
  }

  public RunResult execute(Request request, Job job, Host host) {
    References references = References.from(site.environment());
    Launch launch = Preflight.check(request, site, ports, references);
    Patience.repeat(LAUNCH_PATIENCE, deliveries::subscribe);
    Workers.Launched launched = launch(launch, request.waitForInputs());
    deliveries.start();
    if (!launched.claimed()) {
      return finish(launched, Ending.found(launched.run()), host);
    }
    if (!launched.definition().equals(launch.definition())) {
      LOG.warn(
          "Run {} keeps the definition that it started with. To use the changed one, cancel the run and retry it.",
          launched.run().runId());
    }
    Claim claim = new Claim(launched, launch.attemptId(), references);
    StagedOutputs outputs = new StagedOutputs(claim, ports, new Markers(store.upkeep(), ports));
    return new Execution(claim, store.workers(), outputs, meters)
        .run(job, ending -> finish(launched, ending, host), host::stuck);
  }

  @Override
  public List<RunRecord> recover() {
    Recovery recovery = recoverAll();
    Optional<PipelineException> left = recovery.unrepaired();
    if (left.isPresent()) {
      throw left.get();
    }
    return recovery.runs();
  }

  public Recovery recoverAll() {
    List<StoredRun> runs =
        Patience.repeat(LAUNCH_PATIENCE, () -> store.upkeep().endExpiredAttempts());
    int links = 0;
    int deleted = 0;
    List<PipelineException> problems = new ArrayList<>();
    for (Layout layout : Patience.repeat(LAUNCH_PATIENCE, () -> store.upkeep().layouts())) {
      links += housekeeping.relink(layout, (slot, problem) -> problems.add(problem));
      deleted += housekeeping.cleanUp(layout, problems::add);
    }
    deliveries.flush();
    return new Recovery(List.copyOf(runs), links, deleted, problems);
  }

  private Workers.Launched launch(Launch launch, boolean waitForInputs) {
    Supplier<Workers.Launched> call =
        () -> Patience.repeat(LAUNCH_PATIENCE, () -> store.workers().launch(launch));
    Workers.Launched launched = call.get();
    Duration pause = Duration.ofMillis(200);
    if (waitForInputs && launched.run().status() == RunStatus.WAITING) {
      LOG.info("Waiting for {}", String.join(", ", launched.run().waitingFor()));
    }
    while (waitForInputs && launched.run().status() == RunStatus.WAITING && Patience.sleep(pause)) {
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_POLL));
      launched = call.get();
    }
    return launched;
  }

  private RunResult finish(Workers.Launched launched, Ending ending, Host host) {
    Optional<PipelineException> trouble =
        housekeeping.afterLaunch(launched.layouts(), ending.run());
    ExitCode code = trouble.map(PipelineException::exitCode).orElseGet(ending::exitCode);
    String summary = RunSummary.ofLaunch(ending, trouble);
    RunResult result = new Result(code, ending.run(), ending.executed(), summary, ending.cause());
    meters.launched(result);
    deliveries.flush();
    host.ended(result);
    return result;
  }

  private record Result(
      ExitCode exitCode, RunRecord run, boolean executed, String summary, Optional<Throwable> cause)
      implements RunResult {
    @Override
    public String toString() {
      return summary;
    }
  }
}
