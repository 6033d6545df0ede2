package dev.penstock.controlplane.internal.jdbc.publication;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.AppendGuard;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether a run's output is published, blocked or refused. This is the run's commit point.
 * The caller has locked the run's row, and has checked that the reporting attempt still holds it.
 */
public final class PublishDecision {
  private final StatementBatch writes;
  private final StoreTx tx;
  private final DecisionFacts facts;
  private final RunRow run;
  private final PipelineSpec definition;
  private final GateSubmission submission;
  private final Map<String, List<GateSubmission.SubmittedVersion>> byAsset;

  public PublishDecision(StatementBatch writes, DecisionFacts facts, GateSubmission submission) {
    this.writes = writes;
    tx = writes.tx();
    this.facts = facts;
    run = facts.run();
    definition = RunRepository.definition(tx, run);
    this.submission = submission;
    byAsset = submission.versions().stream().collect(groupingBy(version -> version.slot().asset()));
  }

  /**
   * Decides, or else changes nothing and returns the run whose publication must end first. The
   * caller then executes the batch, which holds the decision's writes.
   */
  public Optional<String> make() {
    if (definition.isStream()) {
      endStream();
      return Optional.empty();
    }
    // Locking whole assets lets a launch that reads them see all of a publication or none of it.
    tx.lock("asset", run.plan().layouts().stream().map(AssetLayout::asset).toList());
    List<OutputFacts> outputs = OutputFacts.read(tx, run);
    Optional<StoredFailure> objection =
        wrongSlots().or(() -> conflict(outputs)).or(this::movedUnderIt).or(this::againstPolicy);
    if (objection.isPresent()) {
      new RunTransitions(tx, run).fail(objection.get());
      return Optional.empty();
    }
    Optional<String> obstacle = new PendingPublication(tx, run, definition).obstacle();
    if (obstacle.isEmpty()) {
      judge(outputs);
    }
    return obstacle;
  }

  /** A stream's job has returned, and its steps have each been through the gate already. */
  private void endStream() {
    RunTransitions transitions = new RunTransitions(tx, run);
    StreamState state = StreamStateRepository.get(tx, run.pipelineId());
    if (state.settledBy().equals(Optional.of(run.attemptName()))) {
      transitions.endStream(
          Attempt.Outcome.SUCCEEDED,
          state
              .orders()
              .stopOf(run.runId())
              .map(StreamOrders.StopOrder::describe)
              .orElse("its job has returned"));
    } else {
      transitions.fail(
          StoredFailure.of(
              FailureClass.CONFIG_OR_BUG,
              "The definition is a stream's, and the job returned without starting one. Start it with Streaming.main or SparkStream, or remove its stream settings."));
    }
  }

  private void judge(List<OutputFacts> outputs) {
    QualityGate gate = new QualityGate(definition, submission);
    List<VersionRepository.VersionDraft> drafts = new ArrayList<>();
    for (AssetLayout layout : run.plan().layouts()) {
      versions(layout)
          .forEach(
              version ->
                  drafts.add(
                      new VersionRepository.VersionDraft(
                          version,
                          Optional.of(run.runId()),
                          gate.judge(version),
                          version.fenced() && !layout.isInPlace())));
    }
    List<String> blockers =
        drafts.stream()
            .filter(draft -> gate.blocks(draft.version(), draft.verdict()))
            .flatMap(draft -> draft.verdict().checks().stream())
            .filter(c -> c.outcome() != CheckOutcome.PASSED && c.severity() == Severity.ERROR)
            .map(StoredCheckResult::id)
            .distinct()
            .toList();
    if (definition.isIncremental()) {
      IncrementalRuns.submit(tx, run.runId(), submission.state());
    }
    RunTransitions transitions = new RunTransitions(tx, run);
    VersionPlacement placement = new VersionPlacement(writes, run, definition);
    // Readers already have what a job wrote by itself, whatever the gate says.
    Map<Boolean, List<VersionRepository.VersionDraft>> blocked =
        drafts.stream()
            .collect(partitioningBy(draft -> !blockers.isEmpty() && draft.version().fenced()));
    List<VersionRepository.VersionDraft> withheld = blocked.getOrDefault(true, List.of());
    if (drafts.isEmpty()) {
      transitions.succeed(writes, Publication.NONE, "");
    } else {
      placement.take(blocked.getOrDefault(false, List.of()), outputs, ranking());
      placement.withhold(withheld, Publication.BLOCKED);
      if (blockers.isEmpty()) {
        transitions.succeed(writes, placement.conclude(), placement.detail());
      } else {
        transitions.succeed(writes, Publication.BLOCKED, "by " + String.join(", ", blockers));
      }
    }
    if (!withheld.isEmpty()) {
      writes.execute();
      String unused =
          GateWaiver.request(
              tx, run.runId(), definition, withheld.get(0).version().version(), blockers);
    }
  }

  /** Only an increment or a replay needs more than the facts to be ranked. */
  private RunRanking ranking() {
    return definition.isIncremental() || run.parameters().containsKey(RunOptions.REPLAY)
        ? IncrementalRuns.ranking(tx, definition, run)
        : RunRanking.of(
            definition,
            run.interval(),
            facts.firstClaim().orElseThrow(),
            run.order().orElseThrow());
  }

  private Optional<StoredFailure> againstPolicy() {
    if (submission.versions().isEmpty()) {
      return Optional.empty();
    }
    PolicyReview review = PolicyRepository.review(tx, facts.policy());
    if (review.rules().applies(PolicyRule.LINEAGE, definition)
        && !submission.versions().stream().allMatch(GateSubmission.SubmittedVersion::fenced)) {
      review.add(
          review
              .rules()
              .refuse(
                  PolicyRule.LINEAGE,
                  "The job wrote an output by itself, so nothing shows what is in it. Stage it."));
    } else if (!review.mayDifferFor(run, definition)) {
      return Optional.empty();
    }
    return PolicyRecheck.objection(tx, review, run, definition);
  }

  private Optional<StoredFailure> wrongSlots() {
    List<AssetSlot> submitted =
        submission.versions().stream().map(GateSubmission.SubmittedVersion::slot).sorted().toList();
    return submitted.equals(run.plan().slots().stream().sorted().toList())
        ? Optional.empty()
        : Optional.of(
            StoredFailure.of(
                FailureClass.CONFIG_OR_BUG,
                "Cannot publish: the attempt did not submit one version for each partition of the run."));
  }

  private Optional<StoredFailure> conflict(List<OutputFacts> outputs) {
    for (OutputFacts output : outputs) {
      AssetLayout layout = output.layout();
      Optional<String> objection =
          AssetOwnership.objection(
                  tx, output.asset(), definition.pipelineId(), layout, isFenced(layout))
              .or(() -> strangeMarker(layout));
      if (objection.isPresent()) {
        return Optional.of(StoredFailure.of(FailureClass.CONFLICT, objection.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<String> strangeMarker(AssetLayout layout) {
    for (GateSubmission.SubmittedVersion version : versions(layout)) {
      Optional<Sink.Marker> marker = version.marker();
      if (marker.isPresent() && !VersionRepository.knows(tx, version.slot(), marker.get())) {
        return Optional.of(layout.strangeMarker(version.slot(), marker.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<StoredFailure> movedUnderIt() {
    if (definition.isIncremental() && IncrementalRuns.hasMoved(tx, definition, run.runId())) {
      return Optional.of(
          new StoredFailure(
              FailureClass.CONFLICT, "The pipeline's state advanced during the run.", true));
    }
    Optional<String> doubled = AppendGuard.objection(tx, definition, run);
    if (doubled.isPresent()) {
      return Optional.of(
          StoredFailure.of(FailureClass.CONFLICT, "Cannot publish: " + doubled.get()));
    }
    return definition.inputs().isEmpty()
        ? Optional.empty()
        : InputPins.disturbance(tx, run.runId());
  }

  private List<GateSubmission.SubmittedVersion> versions(AssetLayout layout) {
    return byAsset.getOrDefault(layout.asset(), List.of()).stream()
        .sorted(Comparator.comparing(GateSubmission.SubmittedVersion::slot))
        .toList();
  }

  private boolean isFenced(AssetLayout layout) {
    return versions(layout).stream().anyMatch(GateSubmission.SubmittedVersion::fenced);
  }
}
