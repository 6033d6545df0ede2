package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.BackfillCalls;
import dev.penstock.controlplane.internal.jdbc.backfill.JdbcBackfills;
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
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The endpoints under {@code /backfills}. */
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
  private static final RequestField<BigDecimal> BUDGET = RequestField.amount("budget");
  private static final RequestField<Boolean> DRY_RUN = RequestField.flag("dryRun");

  private BackfillEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decider) {
    return List.of(
        RestEndpoint.list(
            "/backfills",
            "list backfills",
            request -> request.page(request.store().backfills()::page, GovernanceViews::backfill)),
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
            BUDGET,
            DRY_RUN),
        RestEndpoint.get("/backfills/{id}", "show a backfill", BackfillEndpoints::show),
        change(
            "cancel",
            CallPermission.STEER,
            request -> request.store().backfills().cancel(request.id(), request.reason()),
            RequestField.REASON),
        change(
            "retry",
            CallPermission.STEER,
            request -> request.store().backfills().retry(request.id())),
        decide(decider, true),
        decide(decider, false));
  }

  private static JsonObject open(RestRequest request) {
    BackfillRequest.Builder builder =
        BackfillRequest.builder(
                PipelineEndpoints.deployed(request, request.get(PIPELINE)).definition(),
                request.get(FROM),
                request.get(TO))
            .triggerDownstream(request.isOn(TRIGGER_DOWNSTREAM));
    request.find(PARALLELISM).ifPresent(builder::parallelism);
    request.find(BUDGET).ifPresent(builder::budget);
    request.find(RequestField.REPROCESS).ifPresent(builder::reprocess);
    request.find(RequestField.PARAMETERS).orElse(Map.of()).forEach(builder::parameter);
    DefaultBackfillRequest wanted = (DefaultBackfillRequest) builder.build();
    EnvReferences.requireDeployed(
        "Cannot ask for a backfill of " + wanted.definition().pipelineId() + ": ",
        wanted.terms().parameters(),
        wanted.definition().spec().schedule().parameters());
    // This makes too long a range a 400, before the store could answer 409.
    List<Interval> unused = wanted.intervals();
    BackfillCalls backfills = request.store().backfills();
    if (request.isOn(DRY_RUN)) {
      return GovernanceViews.backfill(HttpRefusal.asConflict(() -> backfills.plan(wanted)));
    }
    boolean known = new JdbcBackfills(request.caller().unguarded().database()).exists(wanted);
    Backfill backfill = HttpRefusal.asConflict(() -> backfills.open(wanted));
    if (!known) {
      request.created("/backfills/" + backfill.id());
    }
    return GovernanceViews.backfill(backfill);
  }

  private static RestEndpoint decide(ApprovalDecider decider, boolean approve) {
    String verb = approve ? "approve" : "reject";
    return change(
        verb,
        CallPermission.DECIDE,
        request -> request.decideOnSubject(decider, approve),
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
        request -> {
          Backfill unused = find(request);
          Object unusedResult = HttpRefusal.asConflict(() -> change.apply(request));
          return show(request);
        },
        body);
  }

  private static JsonObject show(RestRequest request) {
    return GovernanceViews.backfill(find(request))
        .with(
            "troubled",
            request.store().backfills().runs(request.id(), TROUBLED, MAX_TROUBLED).stream()
                .map(RunViews::run)
                .toList());
  }

  private static Backfill find(RestRequest request) {
    return request.lookUp("backfill", request.store().backfills()::find);
  }
}
