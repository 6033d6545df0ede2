package dev.penstock.controlplane.internal.jdbc.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.publication.GateWaiver;
import dev.penstock.controlplane.internal.jdbc.publication.PolicyRecheck;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a step may commit. This is a stream's commit point. The caller has locked the
 * run, its pipeline and its outputs, and has checked that the attempt holds the run.
 */
public final class StepDecision {
  /** An engine that decides steps and never confirms them would grow the state without end. */
  private static final int MAX_DECIDED = 100;

  private final StoreTx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final StreamState state;
  private final StreamOrders orders;
  private final StepSubmission step;

  StepDecision(StoreTx tx, RunRow run, StreamState state, StepSubmission step) {
    this.tx = tx;
    this.run = run;
    this.state = state;
    this.step = step;
    definition = RunRepository.definition(tx, run);
    orders = state.ordersForNextStep();
  }

  /**
   * Returns the state with the step decided. If the step may not commit, it ends the run instead.
   */
  StreamState make() {
    requireInTurn();
    Map<String, AssetRow> assets =
        AssetRepository.findAll(tx, List.copyOf(step.outputs().keySet()));
    Optional<StoredFailure> objection =
        conflict(assets).or(this::invalidInput).or(this::againstPolicy);
    if (objection.isPresent()) {
      new RunTransitions(tx, run).fail(objection.get());
      return state;
    }
    StepGate gate = new StepGate(definition, step);
    Map<String, List<String>> blockers = gate.blockers(orders.approvedWaiver());
    // Where the rows are visible already, confirming the step invalidates them instead.
    if (!blockers.isEmpty() && !definition.stream().orElseThrow().engine().commitsUnasked()) {
      return block(gate.toForgive(blockers));
    }
    if (Stream.concat(state.head().stream(), state.decided().stream())
        .noneMatch(earlier -> earlier.runId().equals(run.runId()))) {
      run.plan()
          .layouts()
          .forEach(layout -> takeOutput(requireNonNull(assets.get(layout.asset())), layout));
    }
    return state.deciding(decided());
  }

  /**
   * A run's first step fixes where its outputs are. Its later steps are routine, and not audited.
   */
  private void takeOutput(AssetRow asset, AssetLayout layout) {
    AssetOwnership.fix(tx, asset, layout, Optional.empty(), Optional.of(run.definitionDigest()));
    AuditTrail.change(
        tx,
        "asset.streamed",
        layout.asset(),
        "from step " + step.number() + ", by run " + run.runId());
  }

  private void requireInTurn() {
    StreamPosition before = state.resumePosition().overlaidWith(before());
    require(
        state.settledBy().equals(Optional.of(run.attemptName())),
        "this attempt has not fenced the sink");
    require(step.number() == state.nextStep(), "the next step is " + state.nextStep());
    require(state.decided().size() < MAX_DECIDED, MAX_DECIDED + " earlier steps are not confirmed");
    require(
        step.outputs()
            .keySet()
            .equals(definition.outputs().stream().map(OutputSpec::asset).collect(toSet())),
        "it does not report on just the stream's outputs");
    require(
        step.reset() == orders.approvedReset().isPresent(),
        step.reset() ? "no reset is approved" : "an approved reset comes first");
    if (step.reset()) {
      require(
          step.outputs().values().stream().allMatch(output -> output.rows() == 0),
          "a reset has no rows");
    } else {
      require(
          !before.hasOtherTopicThan(step.position()),
          "an input topic was made anew, so it needs 'pipeline streams reset'");
      require(
          step.position().distanceTo(before.within(step.position())) == 0,
          "it ends before the step that it follows");
    }
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw PipelineException.invalid(
          "Cannot decide step %s of %s: %s.".formatted(step.number(), run.pipelineId(), otherwise));
    }
  }

  private Optional<StoredFailure> conflict(Map<String, AssetRow> assets) {
    return run.plan().layouts().stream()
        .flatMap(
            layout ->
                AssetOwnership.objection(
                    tx, requireNonNull(assets.get(layout.asset())), run.pipelineId(), layout, true)
                    .stream())
        .findFirst()
        .map(why -> StoredFailure.of(FailureClass.CONFLICT, why));
  }

  private Optional<StoredFailure> invalidInput() {
    return definition.inputs().stream().allMatch(input -> input.external().isPresent())
        ? Optional.empty()
        : InputPins.invalidation(tx, run.runId());
  }

  private Optional<StoredFailure> againstPolicy() {
    PolicyReview review = PolicyRepository.review(tx);
    return review.version() == run.standing().policyVersion()
        ? Optional.empty()
        : PolicyRecheck.objection(tx, review, run, definition);
  }

  private StreamState block(Map<String, Map<String, Long>> toForgive) {
    List<String> rules =
        toForgive.values().stream().flatMap(each -> each.keySet().stream()).distinct().toList();
    new StepLedger(tx, run.pipelineId()).withhold(run, decided(), before(), Publication.BLOCKED);
    tx.inBatch(
        writes ->
            new RunTransitions(tx, run)
                .succeed(
                    writes,
                    Publication.BLOCKED,
                    "by " + String.join(", ", rules) + ", at step " + step.number()));
    String approvalId = GateWaiver.request(tx, run.runId(), definition, step.version(), rules);
    StepWaiver waiver =
        new StepWaiver(
            approvalId, run.runId(), run.definitionDigest(), false, step.position(), toForgive);
    return state.skipping(step.number()).with(state.orders().withWaiver(Optional.of(waiver)));
  }

  private DecidedStep decided() {
    Optional<String> approvalId =
        step.reset()
            ? orders.approvedReset().map(StreamOrders.ResetOrder::approvalId)
            : orders.approvedWaiver().filter(any -> step.usesWaiver()).map(StepWaiver::approvalId);
    return new DecidedStep(
        step, run.runId(), run.attempt(), EpochMicros.toInstant(tx.now()), approvalId);
  }

  private StreamPosition before() {
    return state.latest().map(StepSubmission::position).orElse(StreamPosition.NONE);
  }
}
