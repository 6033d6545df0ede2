package dev.penstock.server.internal.rest;

import static java.util.Map.entry;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.controlplane.internal.calls.Exported;
import dev.penstock.controlplane.internal.calls.Greeting;
import dev.penstock.controlplane.internal.calls.Pruned;
import dev.penstock.runtime.internal.check.Contract;
import dev.penstock.runtime.internal.model.ArrivedData;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.CsvLayout;
import dev.penstock.runtime.internal.model.Deletion;
import dev.penstock.runtime.internal.model.Evidence;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Field;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.Provenance;
import dev.penstock.runtime.internal.model.Ruling;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredExplanation;
import dev.penstock.runtime.internal.model.StoredGraph;
import dev.penstock.runtime.internal.model.TextReading;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.model.Touch;
import dev.penstock.runtime.internal.model.Verdict;
import dev.penstock.runtime.internal.model.Worker;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.protocol.Campaign;
import dev.penstock.runtime.internal.protocol.Consent;
import dev.penstock.runtime.internal.protocol.Dispatch;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.Launch;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Scope;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.protocol.Takeover;
import dev.penstock.runtime.internal.protocol.Tally;
import dev.penstock.runtime.internal.protocol.Token;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.Mode;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.Schedule;
import java.util.Map;

/** Names the schemas of the store's calls in the OpenAPI document. */
final class SchemaNames {
  /** Clients are generated from the document, so a schema keeps its name when its type changes. */
  private static final Map<Class<?>, String> PINNED =
      Map.ofEntries(
          entry(AuditCalls.By.class, "AuditCallsBy"),
          entry(CsvLayout.Notation.class, "CsvLayoutNotation"),
          entry(EffectLedger.Start.class, "EffectLedgerStart"),
          entry(StoredExplanation.Kind.class, "ExplanationKind"),
          entry(Mode.class, "Mode"),
          entry(Schedule.Type.class, "ScheduleType"),
          entry(Token.Role.class, "TokenRole"),
          entry(Upkeep.Standing.class, "UpkeepStanding"),
          entry(Workers.Renewal.class, "WorkersRenewal"),
          entry(ArrivedData.class, "store.ArrivedData"),
          entry(Ask.class, "store.Ask"),
          entry(AuditCalls.Filter.class, "store.AuditCallsFilter"),
          entry(Campaign.class, "store.Campaign"),
          entry(Campaign.Terms.class, "store.CampaignTerms"),
          entry(Check.class, "store.Check"),
          entry(Consent.Approved.class, "store.ConsentApproved"),
          entry(Context.class, "store.Context"),
          entry(Context.Policy.class, "store.ContextPolicy"),
          entry(Contract.class, "store.Contract"),
          entry(CsvLayout.Column.class, "store.CsvLayoutColumn"),
          entry(Deletion.class, "store.Deletion"),
          entry(Dispatch.Offer.class, "store.DispatchOffer"),
          entry(Dispatch.Queue.class, "store.DispatchQueue"),
          entry(Evidence.class, "store.Evidence"),
          entry(Evidence.Facts.class, "store.EvidenceFacts"),
          entry(Evidence.Making.class, "store.EvidenceMaking"),
          entry(Evidence.Request.class, "store.EvidenceRequest"),
          entry(Exported.class, "store.Exported"),
          entry(Fault.class, "store.Fault"),
          entry(Field.class, "store.Field"),
          entry(Greeting.Hello.class, "store.GreetingHello"),
          entry(Launch.class, "store.Launch"),
          entry(Layout.class, "store.Layout"),
          entry(Order.class, "store.Order"),
          entry(Origin.class, "store.Origin"),
          entry(Origin.Launcher.class, "store.OriginLauncher"),
          entry(Origin.Parent.class, "store.OriginParent"),
          entry(Outbox.Backlog.class, "store.OutboxBacklog"),
          entry(OutputSpec.Retention.class, "store.OutputSpecRetention"),
          entry(OutputSpec.Table.class, "store.OutputSpecTable"),
          entry(Pending.class, "store.Pending"),
          entry(Pending.Change.class, "store.PendingChange"),
          entry(Pin.class, "store.Pin"),
          entry(PipelineSpec.Limits.class, "store.PipelineSpecLimits"),
          entry(PipelineSpec.Policies.class, "store.PipelineSpecPolicies"),
          entry(PipelineSpec.Program.class, "store.PipelineSpecProgram"),
          entry(Provenance.class, "store.Provenance"),
          entry(Provenance.Source.class, "store.ProvenanceSource"),
          entry(Pruned.class, "store.Pruned"),
          entry(Ruling.class, "store.Ruling"),
          entry(Schedule.class, "store.Schedule"),
          entry(Scope.class, "store.Scope"),
          entry(Sink.Marker.class, "store.SinkMarker"),
          entry(Sink.Sealed.class, "store.SinkSealed"),
          entry(Slot.class, "store.Slot"),
          entry(StoredExplanation.Read.class, "store.StoredExplanationRead"),
          entry(StoredGraph.Link.class, "store.StoredGraphLink"),
          entry(StoredGraph.Vertex.class, "store.StoredGraphVertex"),
          entry(Submission.class, "store.Submission"),
          entry(Submission.Results.class, "store.SubmissionResults"),
          entry(Submission.Version.class, "store.SubmissionVersion"),
          entry(Takeover.class, "store.Takeover"),
          entry(Takeover.Found.class, "store.TakeoverFound"),
          entry(Takeover.Stamp.class, "store.TakeoverStamp"),
          entry(Tally.class, "store.Tally"),
          entry(TextReading.class, "store.TextReading"),
          entry(Timeline.class, "store.Timeline"),
          entry(Token.class, "store.Token"),
          entry(Touch.class, "store.Touch"),
          entry(Upkeep.ColumnSources.class, "store.UpkeepColumnSources"),
          entry(Upkeep.Dead.class, "store.UpkeepDead"),
          entry(Upkeep.Held.class, "store.UpkeepHeld"),
          entry(Upkeep.Pointer.class, "store.UpkeepPointer"),
          entry(Upkeep.TableProgress.class, "store.UpkeepTableProgress"),
          entry(Verdict.class, "store.Verdict"),
          entry(Worker.class, "store.Worker"),
          entry(Workers.Ended.class, "store.WorkersEnded"),
          entry(Workers.Launched.class, "store.WorkersLaunched"),
          entry(Workers.Lease.class, "store.WorkersLease"));

  private SchemaNames() {}

  /** Records get a prefix, since the REST API has records of its own. It shares the enums. */
  static String of(Class<?> type) {
    String simple = type.getName().substring(type.getPackageName().length() + 1).replace("$", "");
    return PINNED.getOrDefault(type, type.isEnum() ? simple : "store." + simple);
  }
}
