package dev.penstock.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.internal.events.Deliveries;
import dev.penstock.runtime.internal.jdbc.Connections;
import dev.penstock.runtime.internal.launch.Report;
import dev.penstock.runtime.internal.launch.Request;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.launch.Site;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.AdoptionOrder;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.protocol.Campaign;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link PipelineRuntime}: takes a request to a claim, and a claim to a result. */
public final class Engine implements PipelineRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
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
  private final Publisher publisher;
  private final Deliveries deliveries;

  public Engine(Store store, Site site, Ports ports, MeterRegistry registry) {
    this.store = store;
    this.site = site;
    this.ports = ports;
    meters = new Meters(registry);
    publisher = new Publisher(store.upkeep(), ports);
    deliveries = new Deliveries(store.outbox(), ports.subscribers(), site.environment(), registry);
  }

  /** With the settings of a process, and whatever ports its classpath has. */
  public static Engine forProcess(Store store, Settings settings) {
    Site site = new Site(settings.home(), settings.environment(), settings.worker());
    Ports ports = Ports.find(List.of(), new Connections(Map.of(), site.environment()));
    return new Engine(store, site, ports, Metrics.globalRegistry);
  }

  @Override
  public RunResult execute(RunRequest request, Job job) {
    return execute(((Request) request).withParentFrom(site.environment()), job, new Host() {});
  }

  /** Launches a run that the store has opened. */
  public RunResult execute(Order order, Job job) {
    return execute(new Request(order.definition(), order.ask(), false, Origin.NONE), job);
  }

  public RunResult execute(Request request, Job job, Host host) {
    new TrustedParameters(site.home()).admit(request, store.deployments());
    References references = References.from(site.environment());
    Launch launch = Preflight.check(request, site, ports, references);
    Patience.briefly(deliveries::subscribe);
    alignCursors(launch);
    Workers.Launched launched = launch(launch, request.waitForInputs());
    deliveries.start();
    Path folder = request.definition().folder();
    Function<Ending, RunResult> finish =
        ending -> {
          RunResult result =
              new Aftermath(store, ports, launched, folder, references)
                  .settle(ending, request.ask().reprocess().isPresent());
          meters.launched(result);
          deliveries.flush();
          host.ended(result);
          return result;
        };
    if (!launched.claimed()) {
      return finish.apply(Ending.found(launched));
    }
    if (!launched.definition().equals(launch.definition())) {
      LOG.warn(
          "Run {} keeps the definition that it started with. To use the changed one, cancel the run and retry it.",
          launched.run().runId());
    }
    Claim claim = new Claim(launched, launch.attemptId(), references, folder, site);
    return new Execution(claim, store, ports, meters).run(job, finish, host::stuck);
  }

  @Override
  public Approval approve(String id, String reason) {
    Patience.briefly(deliveries::subscribe);
    try {
      return new Approver(store, ports).approve(id, reason);
    } finally {
      deliveries.flush();
    }
  }

  @Override
  public Approval reject(String id, String reason) {
    Patience.briefly(deliveries::subscribe);
    try {
      return new Approver(store, ports).reject(id, reason);
    } finally {
      deliveries.flush();
    }
  }

  @Override
  public Backfill backfill(String backfillId, Job job) {
    return new Dispatcher(store, order -> Report.of(execute(order, job)))
        .backfill(backfillId, () -> {});
  }

  @Override
  public Backfill backfill(BackfillRequest request, Job job) {
    new TrustedParameters(site.home()).remember((Campaign) request);
    return backfill(store.backfills().open(request).id(), job);
  }

  @Override
  public List<RunResult> runDue(Map<String, Job> jobs) {
    if (jobs.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run what is due: no job was given. Give one for each pipeline.");
    }
    List<RunResult> results = new CopyOnWriteArrayList<>();
    Dispatcher.Launcher launcher =
        order -> {
          RunResult result =
              execute(order, requireNonNull(jobs.get(order.definition().pipelineId())));
          results.add(result);
          return Report.of(result);
        };
    new Dispatcher(store, launcher).schedule(jobs.keySet(), 1, true);
    return List.copyOf(results);
  }

  @Override
  public Optional<RunResult> refresh(String runId, String reason, Job job) {
    return Patience.briefly(() -> store.dispatch().refresh(runId, reason))
        .map(order -> execute(order, job));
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
    Patience.briefly(deliveries::subscribe);
    Recovery recovery = new Mender(store.upkeep(), ports).everything();
    deliveries.flush();
    return recovery;
  }

  /** See {@link Mender#whatIsHere}. */
  public Recovery mendWhatIsHere(boolean cleanUp) {
    return new Mender(store.upkeep(), ports).whatIsHere(cleanUp);
  }

  /** A table that is out of reach fails the run later, when its markers are read. */
  private void alignCursors(Launch launch) {
    boolean rebuilding =
        launch.layouts().stream().anyMatch(Layout::isIncremental) && isReprocess(launch.ask());
    for (Layout layout : launch.layouts()) {
      try {
        TableCursor.align(store.upkeep(), ports, layout, rebuilding);
      } catch (IOException e) {
        if (rebuilding) {
          String failed =
              "Cannot read the cursor of %s in %s: %s."
                  .formatted(layout.asset(), layout.place(), IoErrors.describe(e));
          throw SinkException.isLasting(e)
              ? new PipelineException(ExitCode.FAILED, failed + " Mend that first.")
              : new PipelineException(ExitCode.RETRYABLE, failed + " Launch it again.");
        }
      }
    }
  }

  /** A worker launches a run by its id, and then only the store knows why it was opened. */
  private boolean isReprocess(Ask ask) {
    return ask.reprocess().isPresent()
        || ask.runId()
            .flatMap(runId -> Patience.briefly(() -> store.runs().find(runId)))
            .filter(run -> !run.status().isFinal() && run.context().reason() == Reason.REPROCESSING)
            .isPresent();
  }

  private Workers.Launched launch(Launch launch, boolean waitForInputs) {
    Workers.Launched launched = launchOnce(launch);
    Duration pause = Duration.ofMillis(200);
    if (waitForInputs && launched.run().status() == RunStatus.WAITING) {
      LOG.info("Waiting for {}", String.join(", ", launched.run().waitingFor()));
    }
    while (waitForInputs && launched.run().status() == RunStatus.WAITING && Patience.sleep(pause)) {
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_POLL));
      launched = launchOnce(launch);
    }
    return launched;
  }

  /** An increment starts from the one before, so an unfinished publication is finished first. */
  private Workers.Launched launchOnce(Launch launch) {
    while (true) {
      Workers.Launched launched = Patience.briefly(() -> store.workers().launch(launch));
      Optional<StoredRun> unfinished =
          launched.obstacle().filter(other -> other.publication() == Publication.PUBLISHING);
      if (unfinished.isEmpty()) {
        return launched;
      }
      Optional<StoredRun> unused = publisher.finish(unfinished.get().runId());
    }
  }

  @Override
  public Verification verify(String asset) {
    return new Verifier(store, ports, asset, Optional.empty()).verify();
  }

  @Override
  public Verification verify(String asset, Partition partition) {
    return new Verifier(store, ports, asset, Optional.of(partition)).verify();
  }

  @Override
  public Adoption planAdopt(AdoptionRequest request) {
    return new Adopter(store.upkeep(), ports, (AdoptionOrder) request, true).adopt();
  }

  @Override
  public Adoption adopt(AdoptionRequest request) {
    Patience.briefly(deliveries::subscribe);
    try {
      return new Adopter(store.upkeep(), ports, (AdoptionOrder) request, false).adopt();
    } finally {
      deliveries.flush();
    }
  }
}
