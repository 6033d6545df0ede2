package dev.penstock.runtime.internal.launch;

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
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.attempt.AttemptRunner;
import dev.penstock.runtime.internal.attempt.LaunchOutcome;
import dev.penstock.runtime.internal.attempt.RuntimeMeters;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.events.EventDelivery;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.logs.LaunchLog;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.publish.OutputPublisher;
import dev.penstock.runtime.internal.publish.TableCursor;
import dev.penstock.runtime.internal.recovery.ApprovalPublisher;
import dev.penstock.runtime.internal.recovery.AssetAdopter;
import dev.penstock.runtime.internal.recovery.AssetVerifier;
import dev.penstock.runtime.internal.recovery.DefaultAdoptionRequest;
import dev.penstock.runtime.internal.recovery.RecoveryReport;
import dev.penstock.runtime.internal.recovery.SinkRecovery;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.scheduling.PeriodicTasks;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.JoinedAttempt;
import dev.penstock.runtime.internal.stream.SharedStreamJob;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.internal.worker.WorkerSite;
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
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Launches runs. {@link #execute} checks a request, asks the store for a claim, has an {@link
 * AttemptRunner} run the job, and has a {@link LaunchFinisher} make the result.
 */
public final class DefaultPipelineRuntime implements PipelineRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(10);

  /** A free place is kept for the launch whose turn it is, and is idle until that launch asks. */
  private static final Duration POOL_POLL = Duration.ofSeconds(1);

  /** Callbacks for the code that owns the JVM, and so may print the result or exit. */
  public interface JvmOwner {
    /** Takes the result, once. A shutdown waits for this call, but not for what follows it. */
    default void ended(RunResult result) {}

    /** Learns that a stopped job has not ended in time, and has been given up. */
    default void stuck(ExitCode code) {}
  }

  private final RuntimeStore store;
  private final WorkerSite site;
  private final WorkerPlugins plugins;
  private final RuntimeMeters meters;
  private final OutputPublisher publisher;
  private final EventDelivery deliveries;
  private final AlertDelivery alerts;

  public DefaultPipelineRuntime(
      RuntimeStore store, WorkerSite site, WorkerPlugins plugins, MeterRegistry registry) {
    this.store = store;
    this.site = site;
    this.plugins = plugins;
    meters = new RuntimeMeters(registry);
    publisher = new OutputPublisher(store.upkeep(), plugins);
    deliveries =
        new EventDelivery(store.outbox(), plugins.subscribers(), site.environment(), registry);
    alerts = new AlertDelivery(store, site.environment());
  }

  /** A runtime with the settings of a process, and the plug-ins on its classpath. */
  public static DefaultPipelineRuntime forProcess(RuntimeStore store, WorkerSettings settings) {
    WorkerSite site = settings.site();
    WorkerPlugins plugins =
        WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), site.environment()));
    return new DefaultPipelineRuntime(store, site, plugins, Metrics.globalRegistry);
  }

  @Override
  public RunResult execute(RunRequest request, Job job) {
    return execute(
        ((DefaultRunRequest) request).withParentFrom(site.environment()), job, new JvmOwner() {});
  }

  /** Checks a request as a launch would, without opening a run, and returns its outputs' places. */
  public List<AssetLayout> preflight(DefaultRunRequest request) {
    return PreflightCheck.check(request, site, plugins, EnvReferences.from(site.environment()))
        .layouts();
  }

  /** Launches a run that the store has opened. */
  public RunResult execute(LaunchableRun order, Job job) {
    return execute(
        new DefaultRunRequest(order.definition(), order.ask(), false, LaunchOrigin.NONE), job);
  }

  public RunResult execute(DefaultRunRequest request, Job job, JvmOwner owner) {
    new TrustedParameters(site.home()).admit(request, store.deployments());
    EnvReferences references = EnvReferences.from(site.environment());
    LaunchCommand launch =
        PreflightCheck.check(request, site, plugins, references).withTopics(plugins.connections());
    StoreRetry.briefly(deliveries::subscribe);
    alignCursors(launch);
    AttemptStore.LaunchReply launched = launch(launch, request.waitForInputs(), job);
    deliveries.start();
    alerts.warnOfUnset(launched.definition());
    Path folder = request.definition().folder();
    LaunchLog log = new LaunchLog(site, store, launched, folder);
    Function<LaunchOutcome, RunResult> finish =
        outcome -> {
          RunResult result =
              new LaunchFinisher(store, plugins, launched, folder, references, log)
                  .finish(outcome, request.ask().reprocess().isPresent());
          meters.launched(result);
          alerts.flush(launched.definition());
          deliveries.flush();
          owner.ended(result);
          return result;
        };
    if (!launched.claimed()) {
      return finish.apply(LaunchOutcome.found(launched));
    }
    if (!launched.definition().equals(launch.definition())) {
      LOG.warn(
          "Run {} keeps the definition that it started with. To use the changed one, cancel the run and retry it.",
          launched.run().runId());
    }
    ClaimedAttempt claim =
        new ClaimedAttempt(launched, launch.attemptId(), references, folder, site);
    Runnable stopDelivering = claim.spec().isStream() ? deliveries.keepDelivering() : () -> {};
    try (log) {
      Job logged = job instanceof CommandJob command ? command.loggingTo(log) : job;
      return new AttemptRunner(claim, store, plugins, meters, finish).run(logged, owner::stuck);
    } finally {
      stopDelivering.run();
    }
  }

  @Override
  public Approval approve(String id, String reason) {
    Approval approval =
        deliveries.after(() -> new ApprovalPublisher(store, plugins).approve(id, reason));
    alerts.flushOf(Set.of(approval.pipelineId()));
    return approval;
  }

  @Override
  public Approval reject(String id, String reason) {
    return deliveries.after(() -> new ApprovalPublisher(store, plugins).reject(id, reason));
  }

  @Override
  public void stopStream(String pipelineId, String reason) {
    StreamStatus unused = deliveries.after(() -> store.streams().stop(pipelineId, reason));
  }

  @Override
  public Backfill backfill(String backfillId, Job job) {
    Set<String> pipelines =
        StoreRetry.briefly(() -> store.backfills().find(backfillId))
            .map(found -> Set.of(found.pipelineId()))
            .orElse(Set.of());
    try {
      return new DueRunDispatcher(store, order -> LaunchReport.of(execute(order, job)))
          .backfill(backfillId, () -> {});
    } finally {
      alerts.flushOf(pipelines);
    }
  }

  @Override
  public Backfill backfill(BackfillRequest request, Job job) {
    new TrustedParameters(site.home()).remember((DefaultBackfillRequest) request);
    return backfill(store.backfills().open(request).id(), job);
  }

  @Override
  public List<RunResult> runDue(Map<String, Job> jobs) {
    if (jobs.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run what is due: no job was given. Give one for each pipeline.");
    }
    List<RunResult> results = new CopyOnWriteArrayList<>();
    DueRunDispatcher.RunLauncher launcher =
        order -> {
          RunResult result =
              execute(order, requireNonNull(jobs.get(order.definition().pipelineId())));
          results.add(result);
          return LaunchReport.of(result);
        };
    new DueRunDispatcher(store, launcher).schedule(jobs.keySet(), 1, true);
    alerts.noticeAndFlush();
    return List.copyOf(results);
  }

  @Override
  public Optional<RunResult> refresh(String runId, String reason, Job job) {
    return StoreRetry.briefly(() -> store.dispatch().refresh(runId, reason))
        .map(order -> execute(order, job));
  }

  @Override
  public List<RunRecord> recover() {
    RecoveryReport recovery = recoverAll();
    recovery.throwIfIncomplete();
    return recovery.runs();
  }

  /** Sends the alerts of a job that ran in a JVM of its own, which was given no address. */
  public void sendAlerts(PipelineSpec spec) {
    alerts.flush(spec);
  }

  public RecoveryReport recoverAll() {
    return announcing(() -> new SinkRecovery(store.upkeep(), plugins).everything());
  }

  /** Keeps the sinks that this machine reaches in step with the store, until the tasks close. */
  public void repairSinksWith(PeriodicTasks tasks) {
    Consumer<Boolean> repair =
        cleanUp ->
            new SinkRecovery(store.upkeep(), plugins).whatIsHere(cleanUp).throwIfIncomplete();
    tasks.every(Duration.ofSeconds(5), "mending", () -> repair.accept(false));
    tasks.every(Duration.ofMinutes(15), "cleaning", () -> repair.accept(true));
  }

  /** Makes a change to the store, and then delivers the events and alerts that it has caused. */
  private <T> T announcing(Supplier<T> change) {
    try {
      return deliveries.after(change);
    } finally {
      alerts.flush();
    }
  }

  /** Copies each table's cursor to the store. An unreachable table fails the run later. */
  private void alignCursors(LaunchCommand launch) {
    boolean rebuilding =
        launch.layouts().stream().anyMatch(AssetLayout::isIncremental) && isReprocess(launch.ask());
    for (AssetLayout layout : launch.layouts()) {
      try {
        TableCursor.align(store.upkeep(), plugins, layout, rebuilding);
      } catch (IOException e) {
        if (rebuilding) {
          String failed =
              "Cannot read the cursor of %s in %s: %s."
                  .formatted(layout.asset(), layout.place(), IoErrors.describe(e));
          throw SinkFailures.isLasting(e)
              ? new PipelineException(ExitCode.FAILED, failed + " Mend that first.")
              : new PipelineException(ExitCode.RETRYABLE, failed + " Launch it again.");
        }
      }
    }
  }

  /** A run that is launched by its id carries no reason, so the store is asked for it. */
  private boolean isReprocess(RunOptions ask) {
    return ask.reprocess().isPresent()
        || ask.runId()
            .flatMap(runId -> StoreRetry.briefly(() -> store.runs().find(runId)))
            .filter(run -> !run.status().isFinal() && run.context().reason() == Reason.REPROCESSING)
            .isPresent();
  }

  private AttemptStore.LaunchReply launch(LaunchCommand launch, boolean waitForInputs, Job job) {
    AttemptStore.LaunchReply launched = launchOrJoin(launch, job);
    Duration pause = Duration.ofMillis(200);
    if (waitForInputs && launched.run().status() == RunStatus.WAITING) {
      LOG.info("Waiting for {}", String.join(", ", launched.run().waitingFor()));
    }
    if (waitForInputs && isStandby(launched)) {
      LOG.info("Standing by, while another job holds the stream.");
    }
    while (waitForInputs
        && (launched.run().status() == RunStatus.WAITING || isStandby(launched))
        && StoreRetry.sleep(pause)) {
      Duration longest = StartHolds.isPool(launched.run().waitingFor()) ? POOL_POLL : LONGEST_POLL;
      pause = Collections.min(List.of(pause.multipliedBy(2), longest));
      launched = launchOrJoin(launch, job);
    }
    return launched;
  }

  /** A job that can share a stream works for its holder, and launches again when that is gone. */
  private AttemptStore.LaunchReply launchOrJoin(LaunchCommand launch, Job job) {
    AttemptStore.LaunchReply launched = launchOnce(launch);
    while (job instanceof SharedStreamJob shared
        && isStandby(launched)
        && JoinedAttempt.admits(launched, launch)) {
      Optional<String> ended = JoinedAttempt.share(store, launched, plugins.connections(), shared);
      launched = launchOnce(ended.map(launch::forRun).orElse(launch));
      if (isStandby(launched)) {
        // Just after an outage, the store lets nobody take over a lease that has run out.
        StoreRetry.sleep(Duration.ofMillis(200));
      }
    }
    return launched;
  }

  private static boolean isStandby(AttemptStore.LaunchReply launched) {
    return launched.definition().isStream()
        && !launched.claimed()
        && launched.run().status() == RunStatus.RUNNING;
  }

  /** An increment starts from the one before, so an unfinished publication is finished first. */
  private AttemptStore.LaunchReply launchOnce(LaunchCommand launch) {
    while (true) {
      AttemptStore.LaunchReply launched = StoreRetry.briefly(() -> store.workers().launch(launch));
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
    return new AssetVerifier(store, plugins, asset, Optional.empty()).verify();
  }

  @Override
  public Verification verify(String asset, Partition partition) {
    return new AssetVerifier(store, plugins, asset, Optional.of(partition)).verify();
  }

  @Override
  public Adoption planAdopt(AdoptionRequest request) {
    return new AssetAdopter(store.upkeep(), plugins, (DefaultAdoptionRequest) request, true)
        .adopt();
  }

  @Override
  public Adoption adopt(AdoptionRequest request) {
    return announcing(
        () ->
            new AssetAdopter(store.upkeep(), plugins, (DefaultAdoptionRequest) request, false)
                .adopt());
  }
}
