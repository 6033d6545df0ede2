package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One launch: finds or opens the run of a key, and claims it if it can. */
final class Launching {
  private static final int MAX_MISSING_SHOWN = 20;

  private final Tx tx;
  private final RunRecords records;
  private final Launch launch;
  private final PipelineSpec definition;
  private final Ask ask;

  Launching(Tx tx, RunRecords records, Launch launch) {
    this.tx = tx;
    this.records = records;
    this.launch = launch;
    definition = launch.definition();
    ask = launch.ask();
  }

  Workers.Launched launch() {
    Workers.Launched launched = findOrOpen();
    Ownership.retain(tx, definition);
    return launched;
  }

  private Workers.Launched findOrOpen() {
    Optional<RunRow> latest = RunRow.lockLatest(tx, key());
    if (latest.isEmpty()) {
      return claim(
          open(
              ask.parameters().containsKey(Ask.REPLAY) ? Reason.CORRECTION : Reason.MANUAL,
              latest));
    }
    return repeated().orElseGet(() -> follow(sameRequest(latest.get())));
  }

  /** The answer that this very launch was given before, if its reply was lost. */
  private Optional<Workers.Launched> repeated() {
    return tx.query("SELECT run_id, attempt FROM pipeline_attempt WHERE attempt_id = :id")
        .bind("id", launch.attemptId())
        .map((row, context) -> new Workers.Lease(row.getString("run_id"), row.getInt("attempt")))
        .findOne()
        .map(
            lease -> {
              RunRow run = RunRow.lock(tx, lease.runId());
              return answer(run.isHeldBy(lease), run);
            });
  }

  private Workers.Launched follow(RunRow run) {
    if (run.hasExpired(tx)) {
      new Transitions(tx, run).loseAttempt(records.definition(tx, run).limits().maxAttempts());
      return follow(RunRow.lock(tx, run.runId()));
    }
    return switch (run.status()) {
      case WAITING, READY -> claim(run.attempt() == 0 ? redefine(run) : run);
      case RUNNING, CANCELLED -> answer(false, run);
      case FAILED, SUCCEEDED ->
          successor(run)
              // A launch opens one run at most, however often it is repeated.
              .filter(reason -> RunRow.find(tx, launch.runId()).isEmpty())
              .map(reason -> claim(open(reason, Optional.of(run))))
              .orElseGet(() -> answer(false, run));
    };
  }

  private Optional<Reason> successor(RunRow done) {
    if (done.isActive() || awaitsDelivery(done)) {
      return Optional.empty();
    }
    if (ask.reprocess().isPresent()) {
      return Optional.of(Reason.REPROCESSING);
    }
    boolean kept = done.publication() == Publication.BLOCKED && ask.keepBlocked();
    return done.isRetryable() && !kept ? Optional.of(Reason.RETRY) : Optional.empty();
  }

  /** No later run delivers an increment in its place. */
  private boolean awaitsDelivery(RunRow done) {
    PipelineSpec kept = records.definition(tx, done);
    return done.publication() == Publication.PUBLISHED
        && kept.isIncremental()
        && kept.afterPublish().isPresent()
        && EffectRow.lock(tx, done, EffectLedger.AFTER_PUBLISH)
            .filter(row -> row.state() == Effect.State.LANDED)
            .isEmpty();
  }

  private RunRow open(Reason reason, Optional<RunRow> parent) {
    Replays.requirePossible(tx, records, launch);
    Ownership.declare(tx, launch);
    RunRow run =
        RunRow.ready(
            launch.runId(),
            key(),
            parent.map(RunRow::sequence).orElse(0) + 1,
            parent.filter(RunRow::isRetryable).map(RunRow::ledgerId).orElse(launch.runId()),
            ask.interval(),
            ask.parameters(),
            records.keep(tx, definition),
            plan());
    new Transitions(tx, run)
        .open(
            definition.pipelineId(),
            launch.worker().namespace(),
            reason,
            parent,
            ask.reprocess().orElse(""));
    return run;
  }

  /** Until its first claim a run has done nothing, so a mended definition may take over. */
  private RunRow redefine(RunRow run) {
    Ownership.declare(tx, launch);
    if (records.definition(tx, run).equals(definition) && run.plan().equals(plan())) {
      return run;
    }
    String digest = records.keep(tx, definition);
    tx.update(
            """
            UPDATE pipeline_run SET definition_digest = :digest, plan = :plan
            WHERE run_id = :runId AND attempt = 0
            """)
        .bind("digest", digest)
        .bind("plan", Json.write(plan()))
        .bind("runId", run.runId())
        .execute();
    Journal.event(tx, run.runId(), 0, RunEvent.Type.REDEFINED, "definition " + digest);
    return RunRow.lock(tx, run.runId());
  }

  private Workers.Launched claim(RunRow run) {
    PipelineSpec kept = records.definition(tx, run);
    Transitions transitions = new Transitions(tx, run);
    if (kept.isIncremental()) {
      Optional<String> obstacle = Increments.obstacle(tx, records, kept.pipelineId(), run);
      if (obstacle.isPresent()) {
        return answer(false, run, obstacle);
      }
      Increments.start(tx, kept.pipelineId(), run.runId());
    }
    if (run.attempt() == 0) {
      Pins pins = Pins.choose(tx, kept, run.interval());
      List<String> fatal = pins.missing(OnMissing.FAIL);
      List<String> awaited = pins.missing(OnMissing.WAIT);
      if (!fatal.isEmpty()) {
        String message = "Inputs are not published: " + String.join(", ", shown(fatal)) + ".";
        transitions.fail(Fault.of(FailureClass.BAD_DATA, message));
        return answer(false, run);
      }
      if (!awaited.isEmpty()) {
        transitions.await(shown(awaited));
        return answer(false, run);
      }
      pins.save(run.runId());
    }
    Optional<Fault> disturbed =
        kept.inputs().isEmpty() ? Optional.empty() : Pins.disturbance(tx, run.runId());
    if (disturbed.isPresent()) {
      transitions.fail(disturbed.get());
      return answer(false, run);
    }
    transitions.claim(launch, kept.limits().lease());
    return answer(true, run);
  }

  private RunRow sameRequest(RunRow run) {
    if (!run.interval().equals(ask.interval()) || !run.parameters().equals(ask.parameters())) {
      throw PipelineException.invalid(
          ask.parameters().containsKey(Ask.REPLAY)
              ? "Cannot replay those dead letters: run %s does so, with another interval or other parameters. Use the same."
                  .formatted(run.runId())
              : "Cannot use the key '%s': run %s has it, with another interval or other parameters. Choose a new key."
                  .formatted(ask.key().orElse(""), run.runId()));
    }
    return run;
  }

  private Workers.Launched answer(boolean claimed, RunRow run) {
    return answer(claimed, run, Optional.empty());
  }

  private Workers.Launched answer(boolean claimed, RunRow run, Optional<String> obstacle) {
    PipelineSpec kept = records.definition(tx, run);
    return new Workers.Launched(
        claimed,
        records.get(tx, run.runId()),
        kept,
        run.plan().layouts(),
        run.ledgerId(),
        claimed && kept.isIncremental() ? Increments.state(tx, kept.pipelineId()) : Map.of(),
        obstacle.map(runId -> records.get(tx, runId)));
  }

  private RunRow.Plan plan() {
    return new RunRow.Plan(launch.layouts(), definition.slots(ask.interval()));
  }

  /** Stored keys are compared with this, so how it is made must never change. */
  private String key() {
    List<Object> parts = new ArrayList<>(List.of(definition.pipelineId()));
    if (ask.parameters().containsKey(Ask.REPLAY)) {
      // A run's dead letters are replayed once, whatever else is asked.
      parts.add(Map.of(Ask.REPLAY, ask.parameters().get(Ask.REPLAY)));
    } else if (ask.key().isPresent()) {
      parts.add(ask.key().get());
    } else {
      parts.add(ask.interval().map(i -> List.of(Micros.of(i.start()), Micros.of(i.end()))));
      parts.add(ask.parameters());
    }
    return Ids.digest(Json.write(parts));
  }

  private static List<String> shown(List<String> missing) {
    if (missing.size() <= MAX_MISSING_SHOWN) {
      return missing;
    }
    List<String> first = new ArrayList<>(missing.subList(0, MAX_MISSING_SHOWN - 1));
    first.add("and " + (missing.size() - first.size()) + " more");
    return first;
  }
}
