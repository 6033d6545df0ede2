package dev.penstock.flink.internal.job;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StepTrace;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.logs.LogRequestFile;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.request.RequestParser;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Reads the definition and the store, and works out where a job starts. It changes nothing but to
 * create the stream's own topics, and the gate checks its findings again under the lease.
 */
final class StreamPlanner {
  private static final Duration STANDBY_PAUSE = Duration.ofSeconds(1);

  /** These name files of the launching process. */
  private static final Set<String> OF_LAUNCHER =
      Set.of(LaunchReport.FILE_VARIABLE, LogRequestFile.VARIABLE);

  private final StreamExecutionEnvironment env;
  private final WorkerSettings settings;
  private final List<String> flags;
  private final RuntimeStore store;
  private final DefaultRunRequest request;
  private final PipelineSpec spec;

  private StreamPlanner(
      StreamExecutionEnvironment env,
      JobArguments arguments,
      RuntimeStore store,
      DefaultRunRequest request) {
    this.env = env;
    this.store = store;
    this.request = request;
    settings = new WorkerSettings(arguments);
    flags = arguments.settingFlags();
    spec = request.definition().spec();
  }

  /** Also sets up the environment's checkpoints. */
  static JobPlan plan(StreamExecutionEnvironment env, JobArguments arguments) {
    // The flags are read first, so that a wrong call does not create a store.
    Optional<String> runId = arguments.flag("run");
    Optional<DefaultRunRequest> asked =
        runId.isPresent() ? Optional.empty() : Optional.of(RequestParser.from(arguments));
    try (RuntimeStore store = new WorkerSettings(arguments).openStore()) {
      DefaultRunRequest request =
          asked.orElseGet(
              () ->
                  RequestParser.of(
                      StoreRetry.briefly(() -> store.dispatch().order(runId.orElseThrow())),
                      arguments));
      return new StreamPlanner(env, arguments, store, request).plan();
    } catch (JobFailure e) {
      throw new PipelineException(
          e.isRetryable() ? ExitCode.RETRYABLE : ExitCode.FAILED, String.valueOf(e.getMessage()));
    }
  }

  private JobPlan plan() {
    if (spec.stream().filter(it -> it.engine() == StreamSpec.StreamEngine.FLINK).isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run %s with FlinkStream: its definition is for another engine. Set 'runtime: flink'."
              .formatted(spec.pipelineId()));
    }
    CheckpointSettings checkpoints = new CheckpointSettings(env, spec);
    checkpoints.require(Optional.empty());
    String folder = checkpoints.folder(settings.home());
    List<AssetLayout> outputs =
        DefaultPipelineRuntime.forProcess(store, settings).preflight(request);
    StreamStore.StreamSnapshot stream = awaitTurn();
    List<InputTopic> inputs = InputTopic.allOf(spec, store.upkeep()::layout);
    KafkaConnection connection =
        KafkaConnection.of(
            new NamedConnections(Map.of(), settings.environment()),
            PlainStreamJob.connectionOf(spec, inputs));
    KafkaVersion.require(spec.pipelineId());
    try (KafkaCluster cluster = new KafkaCluster(connection)) {
      StreamTopics own = new StreamTopics(spec.pipelineId());
      StartingOffsets offsets =
          new StartingOffsets(cluster, own, inputs.stream().map(InputTopic::topic).toList(), true);
      List<String> written =
          outputs.stream().filter(AssetLayout::isTopic).map(AssetLayout::location).toList();
      var unused =
          cluster.describe(Stream.concat(offsets.inputs().stream(), written.stream()).toList());
      own.prepare(cluster);
      Map<String, TopicLimits> limits =
          new TreeMap<>(
              cluster.limits(Stream.concat(own.all().stream(), written.stream()).toList()));
      // A replay has to find room for each letter in the retry topic.
      limits.merge(
          own.deadLetters(),
          requireNonNull(limits.get(own.retry())),
          (a, b) -> a.batchBytes() < b.batchBytes() ? a : b);
      JobPlan.StartingPoint start = start(stream, offsets, checkpoints, folder);
      JobPlan.PlanFacts facts =
          new JobPlan.PlanFacts(
              UniqueIds.digest(UniqueIds.next()).substring(0, 12),
              stream.storeId(),
              spec,
              request.definition().folder().toString(),
              request.ask(),
              request.waitForInputs(),
              request.origin(),
              inputs,
              outputs,
              limits,
              start);
      return new JobPlan(facts, flags, variables(), connection);
    }
  }

  /** A standby waits here, since what it would restore changes for as long as another job runs. */
  private StreamStore.StreamSnapshot awaitTurn() {
    while (true) {
      StreamStore.StreamSnapshot stream =
          StoreRetry.briefly(() -> store.streams().peek(spec.pipelineId()));
      List<String> unwritten =
          spec.inputs().stream()
              .filter(
                  input ->
                      input.external().isEmpty() && store.upkeep().layout(input.asset()).isEmpty())
              .map(InputSpec::asset)
              .toList();
      boolean held = stream.holder().filter(StreamStore.StreamHolder::live).isPresent();
      if (unwritten.isEmpty() && !(held && request.waitForInputs())) {
        return stream;
      } else if (!request.waitForInputs() || !StoreRetry.sleep(STANDBY_PAUSE)) {
        throw new PipelineException(
            held ? ExitCode.BUSY : ExitCode.WAITING,
            "Cannot start %s: %s."
                .formatted(
                    spec.pipelineId(),
                    held
                        ? "another job holds it"
                        : "no stream has written "
                            + String.join(" or ", unwritten)
                            + " yet. Launch that first, or add --wait"));
      }
    }
  }

  private JobPlan.StartingPoint start(
      StreamStore.StreamSnapshot stream,
      StartingOffsets offsets,
      CheckpointSettings checkpoints,
      String folder) {
    StreamState state = stream.state();
    boolean atLatest = spec.stream().orElseThrow().startsAtLatest();
    Optional<StreamOrders.ResetOrder> reset = state.orders().approvedReset();
    Optional<ResetTarget> target = reset.map(StreamOrders.ResetOrder::target);
    Optional<String> approved = target.flatMap(ResetTarget::savepoint);
    Optional<String> given = checkpoints.givenState();
    boolean stateless = target.filter(ResetTarget::dropState).isPresent();
    if (given.isPresent() && (stateless || (approved.isPresent() && !approved.equals(given)))) {
      throw PipelineException.invalid(
          "Cannot start %s from %s: a reset to %s is approved. Leave the savepoint out."
              .formatted(spec.pipelineId(), given.get(), target.orElseThrow().describe()));
    }
    Optional<String> restored =
        stateless ? Optional.empty() : given.or(() -> approved).or(() -> newest(stream, folder));
    if (restored.isPresent()) {
      state.latest().ifPresent(step -> checkpoints.requireDroppable(removedSince(step, offsets)));
    }
    // With a state, these offsets count only for inputs that it lacks, and the gate checks the
    // others.
    StreamPosition position =
        stateless
            ? offsets.reset(
                target.orElseThrow(), state.resumePosition(), Optional.empty(), atLatest)
            : restored.isPresent()
                ? offsets.resume(state.formerInputs(), atLatest)
                : offsets.resume(state.resumePosition(), atLatest);
    checkpoints.apply(
        folder,
        restored,
        approved.isEmpty() && restored.filter(path -> path.matches(".*/chk-\\d+")).isPresent());
    return new JobPlan.StartingPoint(
        position,
        state.head().map(DecidedStep::version),
        reset.map(StreamOrders.ResetOrder::approvalId),
        restored,
        folder,
        state
            .orders()
            .stop()
            .map(StreamOrders.StopOrder::runId)
            .filter(id -> store.runs().find(id).map(run -> run.status().isFinal()).orElse(true)));
  }

  /** The topics and outputs that a step had, and the definition no longer has. */
  private List<String> removedSince(StepSubmission step, StartingOffsets offsets) {
    return Stream.concat(
            step.position().topics().keySet().stream()
                .filter(topic -> !offsets.topics().contains(topic)),
            step.outputs().keySet().stream()
                .filter(asset -> spec.outputs().stream().noneMatch(it -> it.asset().equals(asset))))
        .toList();
  }

  private Optional<String> newest(StreamStore.StreamSnapshot stream, String folder) {
    try {
      Optional<StepTrace> lost =
          StepTrace.latest(folder, spec.pipelineId(), stream.storeId())
              .filter(it -> it.isAheadOf(stream.state()));
      return lost.isPresent()
          ? CheckpointFiles.completed(lost.get().taken())
          : CheckpointFiles.newest(stream.state());
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot find the latest checkpoint of %s: %s. Let this process reach the folder of checkpoints, or set execution.state-recovery.path."
              .formatted(spec.pipelineId(), IoErrors.describe(e)));
    }
  }

  /** Our own variables, those of lineage, and those that the definition refers to. */
  private Map<String, String> variables() {
    String definition = JsonCodec.write(spec);
    Map<String, String> kept = new TreeMap<>(settings.environment());
    kept.keySet()
        .removeIf(
            name ->
                OF_LAUNCHER.contains(name)
                    || !(name.startsWith("PIPELINE_")
                        || name.startsWith("OPENLINEAGE_")
                        || definition.contains("${env:" + name)));
    kept.put("PIPELINE_HOME", settings.home().toString());
    return kept;
  }
}
