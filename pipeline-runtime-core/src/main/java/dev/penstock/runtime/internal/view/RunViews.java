package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.context.ContextJson;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import java.util.ArrayList;
import java.util.List;

/** The public JSON of runs and versions. Fields may be added, but never renamed or removed. */
public final class RunViews {
  private RunViews() {}

  public static JsonObject run(RunRecord run) {
    List<JsonObject> checks = new ArrayList<>();
    for (Materialization output : run.outputs()) {
      output
          .checks()
          .forEach(
              result ->
                  checks.add(
                      check(result)
                          .with("asset", output.asset())
                          .with("partition", output.partition().map(Partition::toString))));
    }
    return ContextJson.write((DefaultRunContext) run.context())
        .with("status", run.status())
        .with("publication", run.publication())
        .with("parentRunId", run.parentRunId())
        .with("approvalId", run.approvalId())
        .with("backfillId", run.backfillId())
        .with("policyVersion", run.policyVersion())
        .with("decisions", GovernanceViews.decisions(run.decisions()))
        .with("progress", run.progress())
        .with("state", run.state())
        .with("deadLetterFile", run.deadLetterFile())
        .with("failure", run.failure().map(RunViews::failure))
        .with("waitingFor", run.waitingFor())
        .with("quality", new JsonObject().with("status", run.quality()).with("checks", checks))
        .with("outputs", run.outputs().stream().map(RunViews::version).toList())
        .with("attempts", run.attempts().stream().map(RunViews::attempt).toList())
        .with("leaseExpiresAt", run.leaseExpiresAt())
        .with("definitionDigest", run.definitionDigest())
        .with("requestedBy", run.requestedBy())
        .with("openedAt", run.openedAt())
        .with("endedAt", run.endedAt());
  }

  public static JsonObject version(Materialization version) {
    return ContextJson.slotJson(AssetSlot.of(version))
        .with("version", version.version())
        .with("recordCount", version.recordCount())
        .with("storageRef", version.storageRef())
        .with("runId", version.runId())
        .with("publication", version.publication())
        .with("current", version.isCurrent())
        .with("supersedes", version.supersedes())
        .with("fenced", version.isFenced())
        .with("gated", version.isFenced() && version.quality() != QualityStatus.UNCHECKED)
        .with("quality", version.quality())
        .with("contractDigest", version.contractDigest())
        .with("fileCount", version.fileCount())
        .with("sizeBytes", version.sizeBytes())
        .with("deleted", version.isDeleted())
        .with("createdAt", version.createdAt());
  }

  public static JsonObject asset(Asset asset) {
    return new JsonObject()
        .with("asset", asset.name())
        .with("state", asset.state())
        .with("cause", asset.status().cause())
        .with("deprecation", asset.deprecation())
        .with("producer", asset.producer())
        .with("location", asset.location())
        .with("partitionKey", asset.partitionKey())
        .with("grain", asset.grain())
        .with("timezone", PartitionTimeline.zoneName(asset.timezone()))
        .with("latest", asset.latest().map(RunViews::version));
  }

  public static JsonObject auditEntry(AuditEntry entry) {
    return new JsonObject()
        .with("id", entry.id())
        .with("at", entry.at())
        .with("actor", entry.actor())
        .with("actorVerified", entry.isActorVerified())
        .with("action", entry.action())
        .with("subject", entry.subject())
        .with("detail", entry.detail());
  }

  public static JsonObject effect(Effect effect) {
    return new JsonObject()
        .with("runId", effect.runId())
        .with("pipelineId", effect.pipelineId())
        .with("name", effect.name())
        .with("state", effect.state())
        .with("startedAt", effect.startedAt());
  }

  /** A launch or a command that was refused. */
  static JsonObject error(PipelineException e) {
    return new JsonObject()
        .with("error", String.valueOf(e.getMessage()))
        .with("exitCode", e.exitCode().value());
  }

  public static JsonObject check(CheckResult check) {
    return new JsonObject()
        .with("id", check.id())
        .with("outcome", check.outcome())
        .with("observed", check.observed())
        .with("severity", check.severity())
        .with("message", check.message());
  }

  private static JsonObject failure(Failure failure) {
    return new JsonObject()
        .with("class", failure.failureClass())
        .with("message", failure.message())
        .with("retryable", failure.isRetryable());
  }

  private static JsonObject attempt(Attempt attempt) {
    LaunchOrigin origin = ((StoredAttempt) attempt).origin();
    return new JsonObject()
        .with("attempt", attempt.number())
        .with("outcome", attempt.outcome())
        .with("worker", attempt.worker())
        .with("gitSha", attempt.gitSha())
        .with("imageDigest", attempt.imageDigest())
        .with("launcher", origin.launcher())
        .with("lineageParent", origin.parent())
        .with("sources", origin.sources())
        .with("startedAt", attempt.startedAt())
        .with("endedAt", attempt.endedAt())
        .with("failure", attempt.failure().map(RunViews::failure));
  }
}
