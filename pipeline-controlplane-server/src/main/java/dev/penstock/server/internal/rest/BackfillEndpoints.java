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
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Refusal;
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

  private static final Field<String> PIPELINE = RunEndpoints.PIPELINE.required();
  private static final Field<LocalDate> FROM = Field.text("from", TimeParser::date).required();
  private static final Field<LocalDate> TO = Field.text("to", TimeParser::date).required();
  private static final Field<Integer> PARALLELISM =
      Field.number("parallelism", DefaultBackfillRequest.MAX_PARALLELISM);
  private static final Field<Boolean> TRIGGER_DOWNSTREAM = Field.flag("triggerDownstream");
  private static final Field<Boolean> DRY_RUN = Field.flag("dryRun");

  private BackfillEndpoints() {}

  static List<Endpoint> all(Decisions decisions) {
    return List.of(
        Endpoint.list(
            "/backfills",
            "list backfills",
            given -> given.page(given.store().backfills()::page, GovernanceViews::backfill)),
        Endpoint.post(
            "/backfills",
            Permission.STEER,
            "ask for a backfill",
            BackfillEndpoints::open,
            PIPELINE,
            FROM,
            TO,
            Field.PARAMETERS,
            PARALLELISM,
            Field.REPROCESS,
            TRIGGER_DOWNSTREAM,
            DRY_RUN),
        Endpoint.get("/backfills/{id}", "show a backfill", BackfillEndpoints::show),
        change(
            "cancel",
            Permission.STEER,
            given -> given.store().backfills().cancel(given.id(), given.get(Field.REASON)),
            Field.REASON),
        change("retry", Permission.STEER, given -> given.store().backfills().retry(given.id())),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject));
  }

  private static JsonObject open(Given given) {
    BackfillRequest.Builder builder =
        BackfillRequest.builder(
                PipelineEndpoints.deployed(given, given.get(PIPELINE)).definition(),
                given.get(FROM),
                given.get(TO))
            .triggerDownstream(given.isOn(TRIGGER_DOWNSTREAM));
    given.find(PARALLELISM).ifPresent(builder::parallelism);
    given.find(Field.REPROCESS).ifPresent(builder::reprocess);
    given.find(Field.PARAMETERS).orElse(Map.of()).forEach(builder::parameter);
    DefaultBackfillRequest campaign = (DefaultBackfillRequest) builder.build();
    EnvReferences.requireDeployed(
        "Cannot ask for a backfill of " + campaign.definition().pipelineId() + ": ",
        campaign.terms().parameters(),
        campaign.definition().spec().schedule().parameters());
    // Too many days are a wrong call, whatever the store holds.
    List<Interval> unused = campaign.intervals();
    BackfillCalls backfills = given.store().backfills();
    if (given.isOn(DRY_RUN)) {
      return GovernanceViews.backfill(Refusal.ofState(() -> backfills.plan(campaign)));
    }
    boolean known = new KnownBackfills(given.visit().unguarded()).has(campaign);
    Backfill backfill = Refusal.ofState(() -> backfills.open(campaign));
    if (!known) {
      given.created("/backfills/" + backfill.id());
    }
    return GovernanceViews.backfill(backfill);
  }

  private static Endpoint decide(String verb, Decision decision) {
    return change(
        verb, Permission.DECIDE, given -> decision.onSubject(given, given.id()), Field.REASON);
  }

  private static Endpoint change(
      String verb, Permission permission, Function<Given, Object> change, Field<?>... body) {
    return Endpoint.post(
        "/backfills/{id}/" + verb,
        permission,
        verb + " a backfill",
        given -> {
          Backfill unused = find(given);
          Object unusedResult = Refusal.ofState(() -> change.apply(given));
          return show(given);
        },
        body);
  }

  private static JsonObject show(Given given) {
    return GovernanceViews.backfill(find(given))
        .with(
            "troubled",
            given.store().backfills().runs(given.id(), TROUBLED, MAX_TROUBLED).stream()
                .map(RunViews::run)
                .toList());
  }

  private static Backfill find(Given given) {
    return given
        .store()
        .backfills()
        .find(given.id())
        .orElseThrow(() -> given.unknown("backfill", given.id()));
  }
}
