package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.InitialLocks;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.increment.AppendGuard;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.input.InputRepository;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.pool.PoolPlaces;
import dev.penstock.controlplane.internal.jdbc.pool.PoolRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One launch: finds or opens the run of a key, and claims it if it can. */
public final class RunLaunch {

  private final StoreTx tx;
  private final LaunchCommand launch;
  private final PipelineSpec definition;
  private final RunOptions ask;
  private final String key;

  /**
   * The rows of the outputs, once this launch has declared or read them. A wait for a lock clears
   * them.
   */
  private @Nullable Map<String, AssetRow> outputs;

  public RunLaunch(StoreTx tx, LaunchCommand launch) {
    this.tx = tx;
    this.launch = launch;
    definition = launch.definition();
    ask = launch.ask();
    key = keyOf(launch);
  }

  /** The locks that the transaction of a launch must begin with. */
  public static InitialLocks locks(LaunchCommand launch) {
    PipelineSpec spec = launch.definition();
    List<String> key = launch.ask().runId().isPresent() ? List.of() : List.of(keyOf(launch));
    return new InitialLocks(
        Optional.empty(),
        List.of(
            new InitialLocks.NamedLocks(PauseRepository.LOCK, List.of(spec.pipelineId()), true),
            new InitialLocks.NamedLocks(
                PoolRepository.LOCK, spec.limits().pool().stream().toList(), false),
            new InitialLocks.NamedLocks("key", key, false)));
  }

  private static String keyOf(LaunchCommand launch) {
    RunOptions ask = launch.ask();
    return NewRun.key(
        launch.definition().pipelineId(), ask.interval(), ask.parameters(), ask.key());
  }

  public AttemptStore.LaunchReply launch() {
    StreamSuccession.requirePlain(definition, ask);
    AttemptStore.LaunchReply launched = findOrOpen();
    AssetOwnership.retain(tx, definition, outputs());
    if (launched.claimed()) {
      launch
          .topics()
          .forEach((asset, name) -> InputRepository.nameTopic(tx, launched.run(), asset, name));
    }
    if (!launched.claimed()
        && (launched.run().status() == RunStatus.RUNNING || launched.obstacle().isPresent())) {
      AuditTrail.refusal(
          tx,
          "launch",
          definition.pipelineId(),
          "run " + launched.obstacle().orElse(launched.run()).runId() + " is under way");
    }
    return launched;
  }

  private AttemptStore.LaunchReply findOrOpen() {
    if (ask.runId().isEmpty()) {
      LaunchFacts facts = LaunchFacts.read(tx, launch, key);
      if (facts.isKeyNew()) {
        return open(RunSuccession.first(ask), Optional.empty(), facts);
      }
    }
    Optional<RunRow> latest =
        ask.runId()
            .map(id -> own(RunRepository.lock(tx, id)))
            .or(() -> RunRepository.lockLatest(tx, key));
    Optional<PrunedRun> pruned =
        ask.runId().isPresent() ? Optional.empty() : PrunedRun.find(tx, key);
    if (pruned.isPresent()) {
      return followPruned(pruned.get(), latest);
    }
    if (latest.isEmpty()) {
      return open(RunSuccession.first(ask), latest);
    }
    RunRow run = latest.get();
    return repeated()
        .orElseGet(
            () -> {
              requireSameRequest(run.runId(), run.interval(), run.parameters());
              return follow(run);
            });
  }

  /** An interrupted prune may have left an earlier run of the key, which a new one then follows. */
  private AttemptStore.LaunchReply followPruned(PrunedRun done, Optional<RunRow> earlier) {
    requireSameRequest(done.runId(), done.summary().interval(), done.summary().parameters());
    return RunSuccession.afterPruned(done, definition, ask)
        .map(reason -> open(reason, earlier))
        .orElseGet(
            () ->
                new AttemptStore.LaunchReply(
                    false,
                    done.toRun(tx),
                    DefinitionRepository.get(tx, done.summary().definitionDigest()),
                    List.of(),
                    List.of(),
                    List.of(),
                    done.runId(),
                    Map.of(),
                    Optional.empty()));
  }

  /** If this launch is a repeat after a lost reply, finds the answer that it was given. */
  private Optional<AttemptStore.LaunchReply> repeated() {
    return RunRepository.findAttempt(tx, launch.attemptId())
        .map(
            lease -> {
              RunRow run = own(RunRepository.lock(tx, lease.runId()));
              return answer(run.isHeldBy(lease), run);
            });
  }

  private AttemptStore.LaunchReply follow(RunRow run) {
    if (run.hasExpired(tx.lapsedBy())) {
      new RunTransitions(tx, run)
          .loseAttempt(RunRepository.definition(tx, run).limits().maxAttempts());
      return follow(RunRepository.lock(tx, run.runId()));
    }
    return switch (run.status()) {
      case WAITING, READY -> run.attempt() == 0 ? claim(redefine(run)) : resume(run);
      case RUNNING, CANCELLED -> answer(false, run);
      // A launch opens one run at most, however often it is repeated.
      case FAILED, SUCCEEDED ->
          RunRepository.find(tx, launch.runId()).isPresent()
              ? answer(false, run)
              : RunSuccession.after(tx, run, definition, ask, Optional.of(launch))
                  .map(reason -> open(reason, Optional.of(run)))
                  .orElseGet(() -> answer(false, run));
    };
  }

  /** A batch run keeps its definition, but a stream's run ends when other code is launched. */
  private AttemptStore.LaunchReply resume(RunRow run) {
    Optional<String> upgrade =
        ask.runId().isEmpty()
                && RunRepository.definition(tx, run).isStream()
                && RunRepository.find(tx, launch.runId()).isEmpty()
            ? StreamSuccession.upgrade(tx, run, definition, Optional.of(launch.worker()))
            : Optional.empty();
    if (upgrade.isEmpty()) {
      return claim(run);
    }
    new RunTransitions(tx, run).endStream(Attempt.Outcome.LOST, "upgraded to " + upgrade.get());
    return open(RunSuccession.first(ask), Optional.of(RunRepository.lock(tx, run.runId())));
  }

  /**
   * Reads the facts anew, since they may have changed during the wait for an earlier run's lock.
   */
  private AttemptStore.LaunchReply open(Reason reason, Optional<RunRow> parent) {
    return open(reason, parent, LaunchFacts.read(tx, launch, key));
  }

  /** Most runs can start at once. Their row is written as claimed, and need not be read back. */
  private AttemptStore.LaunchReply open(Reason reason, Optional<RunRow> parent, LaunchFacts facts) {
    ReplayRules.requirePossible(tx, launch);
    outputs = facts.assets();
    AssetOwnership.declare(tx, launch, outputs);
    String why = ask.reprocess().orElse("");
    NewRun opening =
        new NewRun(tx, definition, launch.folder(), ask.interval(), ask.parameters()).by(launch);
    String digest =
        facts.isDefinitionKept()
            ? tx.definitions().digest(definition)
            : DefinitionRepository.keep(tx, definition);
    RunRow draft = opening.draft(key, parent, reason, digest);
    if (definition.isIncremental()) {
      // An increment waits for its pipeline's lock, so it is admitted on facts read after that.
      opening.open(draft, parent, why);
      IncrementalRuns.nameRequest(tx, draft.runId(), ask);
      return claim(draft);
    }
    RunAdmission admission = new RunAdmission(tx, draft, facts);
    if (ask.runId().isPresent()
        || !admission.isClear()
        || facts.isPaused()
        || definition.limits().pool().isPresent()) {
      opening.open(draft, parent, why);
      return claim(draft, admission);
    }
    RunRow run =
        draft.claimed(
            admission.review().version(),
            admission.review().rulings(),
            tx.now() + EpochMicros.of(definition.limits().lease()));
    opening.openClaimed(draft, run, parent, why, launch);
    admission.pins().save(run.runId());
    return answer(
        true,
        run,
        RunRecordReader.begun(tx, run, parent.map(RunRow::runId), launch, admission.pins().all()),
        Optional.empty());
  }

  private RunRow redefine(RunRow run) {
    AssetOwnership.declare(tx, launch, outputs());
    String digest = DefinitionRepository.keep(tx, definition);
    RunRow next =
        RunRepository.redefine(
            tx,
            run,
            digest,
            folder(run, digest),
            new RunRow.OutputPlan(launch.layouts(), definition.slots(ask.interval())));
    boolean rewritten =
        !next.definitionDigest().equals(run.definitionDigest())
            || !next.standing().folder().equals(run.standing().folder());
    // Someone who puts their own definition into another person's run may not also approve that
    // run.
    if (rewritten && !tx.actor().equals(run.standing().requestedBy())) {
      AuditTrail.change(tx, "launch.joined", run.runId(), "from " + launch.folder());
    }
    return next;
  }

  /** Workers run the programs in a due run's folder, so only those who may deploy may change it. */
  private String folder(RunRow run, String digest) {
    if (tx.caller().mayDeploy()
        || run.standing().dueAt().isEmpty()
        || !RunRepository.isAsDeployed(tx, run)
        || DeploymentRepository.wasDeployed(tx, run.pipelineId(), digest, launch.folder())) {
      return launch.folder();
    }
    if (!digest.equals(run.definitionDigest())) {
      throw PipelineException.invalid(
          "Cannot launch %s: run %s is due under its deployed definition, and this is another. Deploy this one, or leave the run to a worker."
              .formatted(run.pipelineId(), run.runId()));
    }
    return run.standing().folder();
  }

  private RunRow own(RunRow run) {
    if (!run.pipelineId().equals(definition.pipelineId())) {
      throw PipelineException.invalid(
          "Cannot launch %s: that id is of another pipeline's run."
              .formatted(definition.pipelineId()));
    }
    return run;
  }

  private AttemptStore.LaunchReply claim(RunRow run) {
    return claim(run, new RunAdmission(tx, run));
  }

  private AttemptStore.LaunchReply claim(RunRow run, RunAdmission admission) {

    PipelineSpec kept = RunRepository.definition(tx, run);
    RunTransitions transitions = new RunTransitions(tx, run);
    if (kept.isIncremental()) {
      Optional<String> obstacle = IncrementalRuns.obstacle(tx, kept.pipelineId(), run);
      outputs = null;
      if (obstacle.isPresent()) {
        return answer(false, run, obstacle);
      }
      // Admission checks a first attempt. Before a later one, a blocked run with the same rows may
      // have been approved.
      Optional<String> doubled =
          run.attempt() == 0 ? Optional.empty() : AppendGuard.objection(tx, kept, run);
      if (doubled.isPresent()) {
        String message = "Cannot run " + kept.pipelineId() + ": " + doubled.get();
        if (ask.runId().isEmpty()) {
          throw PipelineException.invalid(message);
        }
        transitions.fail(StoredFailure.of(FailureClass.CONFLICT, message));
        return answer(false, run);
      }
      IncrementalRuns.start(tx, kept, run);
    }
    Optional<InputPins> pins = Optional.empty();
    if (run.attempt() == 0) {
      pins = ask.runId().isPresent() ? admission.attemptOrFail() : admission.attempt();
    }
    boolean admitted = run.attempt() == 0 ? pins.isPresent() : !RunAdmission.awaitResume(tx, run);
    // Inputs are pinned only once the run has its place, so that a long wait leaves them fresh.
    if (!admitted
        || !PoolPlaces.of(tx, kept).map(pool -> pool.take(run, launch.attemptId())).orElse(true)) {
      return answer(false, run);
    }
    pins.ifPresent(chosen -> chosen.save(run.runId()));
    Optional<StoredFailure> disturbed =
        kept.inputs().isEmpty() ? Optional.empty() : InputPins.disturbance(tx, run.runId());
    if (disturbed.isPresent()) {
      transitions.fail(disturbed.get());
      // The run that follows this one waits for the correction, or reads it.
      return InputPins.invalidation(tx, run.runId()).isPresent()
          ? follow(RunRepository.lock(tx, run.runId()))
          : answer(false, run);
    }
    transitions.claim(launch, kept.limits().lease());
    return answer(true, run);
  }

  private Map<String, AssetRow> outputs() {
    if (outputs == null) {
      outputs =
          AssetRepository.findAll(
              tx, definition.outputs().stream().map(OutputSpec::asset).toList());
    }
    return outputs;
  }

  private void requireSameRequest(
      String runId, Optional<Interval> interval, Map<String, String> parameters) {
    if (!interval.equals(ask.interval()) || !parameters.equals(ask.parameters())) {
      throw PipelineException.invalid(
          ask.parameters().containsKey(RunOptions.REPLAY)
              ? "Cannot replay those dead letters: run %s does so, with another interval or other parameters. Use the same."
                  .formatted(runId)
              : "Cannot use the key '%s': run %s has it, with another interval or other parameters. Choose a new key."
                  .formatted(ask.key().orElse(""), runId));
    }
  }

  private AttemptStore.LaunchReply answer(boolean claimed, RunRow run) {
    return answer(claimed, run, Optional.empty());
  }

  private AttemptStore.LaunchReply answer(boolean claimed, RunRow run, Optional<String> obstacle) {
    return answer(claimed, run, RunRecordReader.get(tx, run.runId()), obstacle);
  }

  private AttemptStore.LaunchReply answer(
      boolean claimed, RunRow run, StoredRun whole, Optional<String> obstacle) {
    PipelineSpec kept = RunRepository.definition(tx, run);
    List<String> placed = new ArrayList<>();
    List<String> reported = new ArrayList<>();
    for (AssetLayout layout : run.plan().layouts()) {
      Optional<AssetRow> asset =
          Optional.ofNullable(outputs().get(layout.asset()))
              .or(() -> AssetRepository.find(tx, layout.asset()));
      if (asset.filter(AssetRow::locationFixed).isPresent()) {
        placed.add(layout.asset());
      } else if (asset.flatMap(AssetRow::reportedAt).isPresent()) {
        reported.add(layout.asset());
      }
    }
    return new AttemptStore.LaunchReply(
        claimed,
        whole,
        kept,
        run.plan().layouts(),
        placed,
        reported,
        run.ledgerId(),
        claimed && kept.isIncremental() ? IncrementalRuns.state(tx, kept) : Map.of(),
        obstacle.map(runId -> RunRecordReader.get(tx, runId)));
  }
}
