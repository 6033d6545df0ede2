package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.BackfillCalls;
import dev.penstock.controlplane.internal.jdbc.backfill.KnownBackfills;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.HttpRefusal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** {@code /backfills}. */
final class BackfillEndpoints {
  private static final int MAX_TROUBLED = 20;
  private static final Set<Backfill.Standing> TROUBLED =
      Set.of(Backfill.Standing.WAITING, Backfill.Standing.BLOCKED, Backfill.Standing.FAILED);

  private static final RequestField<String> PIPELINE = RunEndpoints.PIPELINE.required();
  private static final RequestField<LocalDate> FROM =
      RequestField.text("from", TimeParser::date).required();
  private static final RequestField<LocalDate> TO =
      RequestField.text("to", TimeParser::date).required();
  private static final RequestField<Integer> PARALLELISM =
      RequestField.number("parallelism", DefaultBackfillRequest.MAX_PARALLELISM);
  private static final RequestField<Boolean> TRIGGER_DOWNSTREAM =
      RequestField.flag("triggerDownstream");
  private static final RequestField<Boolean> DRY_RUN = RequestField.flag("dryRun");

  private BackfillEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decisions) {
    return List.of(
        RestEndpoint.list(
            "/backfills",
            "list backfills",
            given -> given.page(given.store().backfills()::page, GovernanceViews::backfill)),
        RestEndpoint.post(
            "/backfills",
            CallPermission.STEER,
            "ask for a backfill",
            BackfillEndpoints::open,
            PIPELINE,
            FROM,
            TO,
            RequestField.PARAMETERS,
            PARALLELISM,
            RequestField.REPROCESS,
            TRIGGER_DOWNSTREAM,
            DRY_RUN),
        RestEndpoint.get("/backfills/{id}", "show a backfill", BackfillEndpoints::show),
        change(
            "cancel",
            CallPermission.STEER,
            given -> given.store().backfills().cancel(given.id(), given.get(RequestField.REASON)),
            RequestField.REASON),
        change("retry", CallPermission.STEER, given -> given.store().backfills().retry(given.id())),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject));
  }

  private static JsonObject open(RestRequest given) {
    BackfillRequest.Builder builder =
        BackfillRequest.builder(
                PipelineEndpoints.deployed(given, given.get(PIPELINE)).definition(),
                given.get(FROM),
                given.get(TO))
            .triggerDownstream(given.isOn(TRIGGER_DOWNSTREAM));
    given.find(PARALLELISM).ifPresent(builder::parallelism);
    given.find(RequestField.REPROCESS).ifPresent(builder::reprocess);
    given.find(RequestField.PARAMETERS).orElse(Map.of()).forEach(builder::parameter);
    DefaultBackfillRequest campaign = (DefaultBackfillRequest) builder.build();
    EnvReferences.requireDeployed(
        "Cannot ask for a backfill of " + campaign.definition().pipelineId() + ": ",
        campaign.terms().parameters(),
        campaign.definition().spec().schedule().parameters());
    // Too many days are a wrong call, whatever the store holds.
    List<Interval> unused = campaign.intervals();
    BackfillCalls backfills = given.store().backfills();
    if (given.isOn(DRY_RUN)) {
      return GovernanceViews.backfill(HttpRefusal.ofState(() -> backfills.plan(campaign)));
    }
    boolean known = new KnownBackfills(given.visit().unguarded()).has(campaign);
    Backfill backfill = HttpRefusal.ofState(() -> backfills.open(campaign));
    if (!known) {
      given.created("/backfills/" + backfill.id());
    }
    return GovernanceViews.backfill(backfill);
  }

  private static RestEndpoint decide(String verb, ApprovalAction decision) {
    return change(
        verb,
        CallPermission.DECIDE,
        given -> decision.onSubject(given, given.id()),
        RequestField.REASON);
  }

  private static RestEndpoint change(
      String verb,
      CallPermission permission,
      Function<RestRequest, Object> change,
      RequestField<?>... body) {
    return RestEndpoint.post(
        "/backfills/{id}/" + verb,
        permission,
        verb + " a backfill",
        given -> {
          Backfill unused = find(given);
          Object unusedResult = HttpRefusal.ofState(() -> change.apply(given));
          return show(given);
        },
        body);
  }

  private static JsonObject show(RestRequest given) {
    return GovernanceViews.backfill(find(given))
        .with(
            "troubled",
            given.store().backfills().runs(given.id(), TROUBLED, MAX_TROUBLED).stream()
                .map(RunViews::run)
                .toList());
  }

  private static Backfill find(RestRequest given) {
    return given
        .store()
        .backfills()
        .find(given.id())
        .orElseThrow(() -> given.unknown("backfill", given.id()));
  }
}
