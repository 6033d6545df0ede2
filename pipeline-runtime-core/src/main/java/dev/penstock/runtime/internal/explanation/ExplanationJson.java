package dev.penstock.runtime.internal.explanation;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The public JSON of an explanation. Fields may be added, but never renamed or removed. */
public final class ExplanationJson {
  private ExplanationJson() {}

  public static JsonObject of(StoredExplanation explanation) {
    return ContextJson.slotJson(explanation.slot())
        .with("asOf", explanation.asOf())
        .with("version", explanation.evidence().map(ExplanationJson::entry))
        .with("pruned", explanation.pruned())
        .with("withheld", explanation.tries().stream().map(ExplanationJson::aside).toList())
        .with("upstream", explanation.sources().stream().map(ExplanationJson::entry).toList())
        .with("inputs", explanation.inputs().stream().map(ExplanationJson::input).toList())
        .with("streams", explanation.streams().stream().map(ExplanationJson::stream).toList());
  }

  private static JsonObject stream(StreamEvidence evidence) {
    return new JsonObject()
        .with("asset", evidence.asset())
        .with("readBy", evidence.readBy())
        .with("pin", evidence.pin().map(ContextJson::streamJson))
        .with("lateAt", evidence.lateAt())
        .with("steps", evidence.stretches().stream().map(ExplanationJson::stretch).toList());
  }

  private static JsonObject stretch(StreamEvidence.StepStretch stretch) {
    StepRange steps = stretch.steps();
    List<JsonObject> offsets = new ArrayList<>();
    LogPosition.shown(steps.to())
        .topics()
        .forEach(
            (topic, ends) ->
                ends.offsets()
                    .forEach(
                        (partition, end) ->
                            offsets.add(
                                new JsonObject()
                                    .with("topic", topic)
                                    .with("partition", partition)
                                    .with("from", steps.from().offset(topic, partition))
                                    .with("to", end))));
    return new JsonObject()
        .with("run", run(stretch.run()))
        .with("kind", steps.kind())
        .with("firstStep", steps.firstStep())
        .with("lastStep", steps.lastStep())
        .with("inputOffsets", offsets)
        .with("watermark", steps.watermark())
        .with("rows", stretch.rows())
        .with("deadLetters", steps.letters())
        .with("approval", stretch.approval().map(GovernanceViews::approval));
  }

  private static JsonObject entry(ExplanationEntry evidence) {
    return facts(evidence)
        .with(
            "run",
            evidence
                .run()
                .map(
                    run ->
                        run(run)
                            .with("policyVersion", run.policyVersion())
                            .with(
                                "decisions",
                                GovernanceViews.decisions(List.copyOf(run.rulings())))))
        .with("superseded", evidence.earlier().stream().map(ExplanationJson::aside).toList())
        .with("prunedPredecessor", evidence.pruned())
        .with("withheld", evidence.tries().stream().map(ExplanationJson::aside).toList());
  }

  /** A superseded or withheld version. Policy is left out, since an approval rewrites decisions. */
  private static JsonObject aside(ExplanationEntry evidence) {
    return facts(evidence).with("run", evidence.run().map(ExplanationJson::run));
  }

  private static JsonObject facts(ExplanationEntry evidence) {
    ExplanationEntry.VersionFacts facts = evidence.facts();
    return ContextJson.slotJson(facts.slot())
        .with("version", facts.version())
        .with("publication", facts.publication())
        .with("storageRef", facts.storageRef())
        .with("fenced", facts.fenced())
        .with("recordCount", facts.recordCount())
        .with("adoptedFrom", facts.adoptedFrom())
        .with("supersedes", facts.supersedes())
        .with("createdAt", facts.createdAt())
        .with("publishedAt", facts.publishedAt())
        .with("replacedAt", facts.replacedAt())
        .with("deleted", evidence.isDeleted())
        .with("deletedAt", evidence.deletedAt())
        .with("invalidation", evidence.invalidation())
        .with("quality", facts.verdict().status())
        .with("contractDigest", facts.verdict().contractDigest())
        .with("checks", evidence.checks().stream().map(RunViews::check).toList())
        .with("approvals", evidence.approvals().stream().map(GovernanceViews::approval).toList());
  }

  private static JsonObject run(ExplanationEntry.ProducingRun run) {
    ExplanationEntry.RequestFacts request = run.request();
    return new JsonObject()
        .with("runId", run.runId())
        .with("pipelineId", run.pipelineId())
        .with("pipelineVersion", run.pipelineVersion())
        .with("definitionDigest", run.definitionDigest())
        .with("reason", request.reason())
        .with("why", Optional.of(request.why()).filter(why -> !why.isEmpty()))
        .with("requestedBy", request.by())
        .with("dataIntervalStart", request.interval().map(Interval::start))
        .with("dataIntervalEnd", request.interval().map(Interval::end))
        .with("parameters", request.parameters())
        .with("parentRunId", request.parentRunId())
        .with("parentPruned", request.parentPruned())
        .with("backfillId", request.backfillId())
        .with("worker", run.worker().map(WorkerIdentity::name))
        .with("gitSha", run.worker().flatMap(WorkerIdentity::gitSha))
        .with("imageDigest", run.worker().flatMap(WorkerIdentity::imageDigest));
  }

  private static JsonObject input(StoredExplanation.InputRead read) {
    return ContextJson.slotJson(read.slot())
        .with("version", read.version())
        .with("storageRef", read.storageRef())
        .with("deleted", read.deletion().isPresent())
        .with("deletedAt", read.deletion().flatMap(RetentionDeletion::at))
        .with("kind", read.kind())
        .with("readBy", read.runId());
  }
}
