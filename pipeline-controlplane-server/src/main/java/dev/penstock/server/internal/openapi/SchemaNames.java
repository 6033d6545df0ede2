package dev.penstock.server.internal.openapi;

import static java.util.Map.entry;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.controlplane.internal.calls.ExportSummary;
import dev.penstock.controlplane.internal.calls.GreetingCalls;
import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.ApprovalStore;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RunProvenance;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.Map;

/** Names the schemas of the store's calls in the OpenAPI document. */
final class SchemaNames {
  /** Clients are generated from the document, so a schema keeps its name when its type changes. */
  private static final Map<Class<?>, String> PINNED =
      Map.ofEntries(
          entry(AuditCalls.AuditField.class, "AuditCallsBy"),
          entry(CsvLayout.CsvNotation.class, "CsvLayoutNotation"),
          entry(EffectLedger.EffectStart.class, "EffectLedgerStart"),
          entry(StoredExplanation.InputKind.class, "ExplanationKind"),
          entry(WriteMode.class, "Mode"),
          entry(ScheduleSpec.Type.class, "ScheduleType"),
          entry(StepRange.StepKind.class, "StepKind"),
          entry(StreamSpec.StreamEngine.class, "StreamEngine"),
          entry(StreamStatus.StreamHealth.class, "StreamHealth"),
          entry(AccessToken.Role.class, "TokenRole"),
          entry(PublicationStore.StagingState.class, "UpkeepStanding"),
          entry(AttemptStore.LeaseRenewal.class, "WorkersRenewal"),
          entry(DefaultArrival.class, "store.ArrivedData"),
          entry(RunOptions.class, "store.Ask"),
          entry(AuditCalls.AuditFilter.class, "store.AuditCallsFilter"),
          entry(DefaultBackfillRequest.class, "store.Campaign"),
          entry(DefaultBackfillRequest.BackfillTerms.class, "store.CampaignTerms"),
          entry(StoredCheckResult.class, "store.Check"),
          entry(ApprovalStore.ApprovalReply.class, "store.ConsentApproved"),
          entry(DefaultRunContext.class, "store.Context"),
          entry(DefaultRunContext.JobPolicy.class, "store.ContextPolicy"),
          entry(ContractText.class, "store.Contract"),
          entry(CsvLayout.CsvColumn.class, "store.CsvLayoutColumn"),
          entry(RetentionDeletion.class, "store.Deletion"),
          entry(DispatchStore.RunOffer.class, "store.DispatchOffer"),
          entry(DispatchStore.RunQueue.class, "store.DispatchQueue"),
          entry(ExplanationEntry.class, "store.Evidence"),
          entry(ExplanationEntry.VersionFacts.class, "store.EvidenceFacts"),
          entry(ExplanationEntry.ProducingRun.class, "store.EvidenceMaking"),
          entry(ExplanationEntry.RequestFacts.class, "store.EvidenceRequest"),
          entry(ExportSummary.class, "store.Exported"),
          entry(StoredFailure.class, "store.Fault"),
          entry(SchemaField.class, "store.Field"),
          entry(GreetingCalls.ServerGreeting.class, "store.GreetingHello"),
          entry(LaunchCommand.class, "store.Launch"),
          entry(AssetLayout.class, "store.Layout"),
          entry(LaunchableRun.class, "store.Order"),
          entry(LaunchOrigin.class, "store.Origin"),
          entry(LaunchOrigin.ExternalLauncher.class, "store.OriginLauncher"),
          entry(LaunchOrigin.ParentRun.class, "store.OriginParent"),
          entry(EventOutbox.EventBacklog.class, "store.OutboxBacklog"),
          entry(OutputSpec.RetentionSpec.class, "store.OutputSpecRetention"),
          entry(OutputSpec.TableSpec.class, "store.OutputSpecTable"),
          entry(UnappliedPublication.class, "store.Pending"),
          entry(UnappliedPublication.AssetChange.class, "store.PendingChange"),
          entry(PinnedInput.class, "store.Pin"),
          entry(PipelineSpec.RunLimits.class, "store.PipelineSpecLimits"),
          entry(PipelineSpec.PolicySpec.class, "store.PipelineSpecPolicies"),
          entry(PipelineSpec.ProgramSpec.class, "store.PipelineSpecProgram"),
          entry(RunProvenance.class, "store.Provenance"),
          entry(RunProvenance.InputSource.class, "store.ProvenanceSource"),
          entry(PruneSummary.class, "store.Pruned"),
          entry(StoredPolicyDecision.class, "store.Ruling"),
          entry(ScheduleSpec.class, "store.Schedule"),
          entry(TokenScope.class, "store.Scope"),
          entry(Sink.Marker.class, "store.SinkMarker"),
          entry(Sink.Sealed.class, "store.SinkSealed"),
          entry(AssetSlot.class, "store.Slot"),
          entry(StoredExplanation.InputRead.class, "store.StoredExplanationRead"),
          entry(StoredGraph.StoredEdge.class, "store.StoredGraphLink"),
          entry(StoredGraph.StoredNode.class, "store.StoredGraphVertex"),
          entry(GateSubmission.class, "store.Submission"),
          entry(GateSubmission.SubmittedResults.class, "store.SubmissionResults"),
          entry(GateSubmission.SubmittedVersion.class, "store.SubmissionVersion"),
          entry(MarkerTakeover.class, "store.Takeover"),
          entry(MarkerTakeover.FoundMarker.class, "store.TakeoverFound"),
          entry(MarkerTakeover.MarkerUpdate.class, "store.TakeoverStamp"),
          entry(AttemptProgress.class, "store.Tally"),
          entry(TextFileFormat.class, "store.TextReading"),
          entry(PartitionTimeline.class, "store.Timeline"),
          entry(AccessToken.class, "store.Token"),
          entry(DatasetAccess.class, "store.Touch"),
          entry(PublicationStore.ColumnSources.class, "store.UpkeepColumnSources"),
          entry(PublicationStore.RetiredVersion.class, "store.UpkeepDead"),
          entry(PublicationStore.HeldOutput.class, "store.UpkeepHeld"),
          entry(PublicationStore.SlotPointer.class, "store.UpkeepPointer"),
          entry(PublicationStore.TableProgress.class, "store.UpkeepTableProgress"),
          entry(GateVerdict.class, "store.Verdict"),
          entry(WorkerIdentity.class, "store.Worker"),
          entry(AttemptStore.EndReply.class, "store.WorkersEnded"),
          entry(AttemptStore.LaunchReply.class, "store.WorkersLaunched"),
          entry(AttemptStore.AttemptLease.class, "store.WorkersLease"));

  private SchemaNames() {}

  /** Records get a prefix, since the REST API has records of its own. It shares the enums. */
  static String of(Class<?> type) {
    String simple = type.getName().substring(type.getPackageName().length() + 1).replace("$", "");
    return PINNED.getOrDefault(type, type.isEnum() ? simple : "store." + simple);
  }
}
