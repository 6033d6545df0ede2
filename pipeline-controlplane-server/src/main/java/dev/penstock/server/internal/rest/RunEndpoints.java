package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@code /runs}. */
final class RunEndpoints {
  static final Field<String> PIPELINE = Field.identifier("pipeline");
  static final Field<RunStatus> STATUS = Field.constant("status", RunStatus.class);
  static final Field<Publication> PUBLICATION = Field.constant("publication", Publication.class);

  private RunEndpoints() {}

  static List<Endpoint> all(Decisions decisions) {
    return List.of(
        Endpoint.list(
            "/runs",
            "list runs",
            given -> page(given, given.find(PIPELINE)),
            PIPELINE,
            STATUS,
            PUBLICATION),
        Endpoint.get("/runs/{id}", "show a run", given -> RunViews.run(find(given))),
        steer("cancel", (given, reason) -> given.store().runs().cancel(given.id(), reason)),
        steer("retry", (given, reason) -> given.store().runs().retry(given.id(), reason)),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject));
  }

  static JsonObject page(Given given, Optional<String> pipelineId) {
    return given.page(
        (cursor, limit) ->
            given
                .store()
                .runs()
                .page(pipelineId, given.find(STATUS), given.find(PUBLICATION), cursor, limit),
        RunViews::run);
  }

  private static Endpoint steer(String verb, BiFunction<Given, String, RunRecord> change) {
    return Endpoint.post(
        "/runs/{id}/" + verb,
        Permission.STEER,
        verb + " a run",
        given -> {
          RunRecord unused = find(given);
          return RunViews.run(Refusal.ofState(() -> change.apply(given, given.get(Field.REASON))));
        },
        Field.REASON);
  }

  private static Endpoint decide(String verb, Decision decision) {
    return Endpoint.post(
        "/runs/{id}/" + verb,
        Permission.DECIDE,
        verb + " a run",
        given -> GovernanceViews.approval(decision.onSubject(given, find(given).runId())),
        Field.REASON);
  }

  private static RunRecord find(Given given) {
    return given
        .store()
        .runs()
        .find(given.id())
        .orElseThrow(() -> given.unknown("run", given.id()));
  }
}
