package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Notice;
import java.util.List;
import java.util.Optional;

/** As {@link RunViews}, for states, consumers, graphs and explanations. */
public final class AssetViews {
  private AssetViews() {}

  public static JsonObject status(AssetStatus status) {
    return RunViews.slot(AssetSlot.of(status))
        .with("state", status.state())
        .with("cause", status.cause())
        .with("stale", status.staleBecause().isPresent())
        .with("staleBecause", status.staleBecause());
  }

  public static List<JsonObject> consumers(List<AssetConsumer> consumers) {
    return consumers.stream()
        .map(
            each ->
                new JsonObject()
                    .with("name", each.name())
                    .with("kind", each.kind())
                    .with("contact", each.contact()))
        .toList();
  }

  public static JsonObject graph(AssetGraph graph) {
    return new JsonObject()
        .with("asset", graph.nodes().get(0).asset())
        .with("nodes", graph.nodes().stream().map(AssetViews::node).toList())
        .with("edges", graph.edges().stream().map(AssetViews::edge).toList());
  }

  public static JsonObject explanation(StoredExplanation explanation) {
    return RunViews.slot(explanation.slot())
        .with("asOf", explanation.asOf())
        .with("version", explanation.evidence().map(AssetViews::entry))
        .with("pruned", explanation.pruned())
        .with("withheld", explanation.tries().stream().map(AssetViews::aside).toList())
        .with("upstream", explanation.sources().stream().map(AssetViews::entry).toList())
        .with("inputs", explanation.inputs().stream().map(AssetViews::input).toList());
  }

  static JsonObject notice(Notice notice) {
    return new JsonObject()
        .with("by", notice.by())
        .with("at", notice.at())
        .with("reason", notice.reason());
  }

  private static JsonObject node(AssetGraph.Node node) {
    return new JsonObject()
        .with("asset", node.asset())
        .with("state", node.status().state())
        .with("cause", node.status().cause())
        .with("producer", node.producer())
        .with("owner", node.owner())
        .with("consumers", consumers(node.consumers()))
        .with("partitions", node.partitions().stream().map(AssetViews::status).toList());
  }

  private static JsonObject edge(AssetGraph.Edge edge) {
    return new JsonObject()
        .with("from", edge.from())
        .with("to", edge.to())
        .with("producer", edge.producer());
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
        .with("superseded", evidence.earlier().stream().map(AssetViews::aside).toList())
        .with("prunedPredecessor", evidence.pruned())
        .with("withheld", evidence.tries().stream().map(AssetViews::aside).toList());
  }

  /** Leaves policy out, since approving a blocked run rewrites its decisions. */
  private static JsonObject aside(ExplanationEntry evidence) {
    return facts(evidence).with("run", evidence.run().map(AssetViews::run));
  }

  private static JsonObject facts(ExplanationEntry evidence) {
    ExplanationEntry.VersionFacts facts = evidence.facts();
    return RunViews.slot(facts.slot())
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
        .with("invalidation", evidence.invalidation().map(AssetViews::notice))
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
    return RunViews.slot(read.slot())
        .with("version", read.version())
        .with("storageRef", read.storageRef())
        .with("deleted", read.deletion().isPresent())
        .with("deletedAt", read.deletion().flatMap(RetentionDeletion::at))
        .with("kind", read.kind())
        .with("readBy", read.runId());
  }
}
