package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.HttpRefusal;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** {@code /runs}. */
final class RunEndpoints {
  static final RequestField<String> PIPELINE = RequestField.identifier("pipeline");
  static final RequestField<RunStatus> STATUS = RequestField.constant("status", RunStatus.class);
  static final RequestField<Publication> PUBLICATION =
      RequestField.constant("publication", Publication.class);

  private RunEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decisions) {
    return List.of(
        RestEndpoint.list(
            "/runs",
            "list runs",
            given -> page(given, given.find(PIPELINE)),
            PIPELINE,
            STATUS,
            PUBLICATION),
        RestEndpoint.get("/runs/{id}", "show a run", given -> RunViews.run(find(given))),
        steer("cancel", (given, reason) -> given.store().runs().cancel(given.id(), reason)),
        steer("retry", (given, reason) -> given.store().runs().retry(given.id(), reason)),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject));
  }

  static JsonObject page(RestRequest given, Optional<String> pipelineId) {
    return given.page(
        (cursor, limit) ->
            given
                .store()
                .runs()
                .page(pipelineId, given.find(STATUS), given.find(PUBLICATION), cursor, limit),
        RunViews::run);
  }

  private static RestEndpoint steer(
      String verb, BiFunction<RestRequest, String, RunRecord> change) {
    return RestEndpoint.post(
        "/runs/{id}/" + verb,
        CallPermission.STEER,
        verb + " a run",
        given -> {
          RunRecord unused = find(given);
          return RunViews.run(
              HttpRefusal.ofState(() -> change.apply(given, given.get(RequestField.REASON))));
        },
        RequestField.REASON);
  }

  private static RestEndpoint decide(String verb, ApprovalAction decision) {
    return RestEndpoint.post(
        "/runs/{id}/" + verb,
        CallPermission.DECIDE,
        verb + " a run",
        given -> GovernanceViews.approval(decision.onSubject(given, find(given).runId())),
        RequestField.REASON);
  }

  private static RunRecord find(RestRequest given) {
    return given
        .store()
        .runs()
        .find(given.id())
        .orElseThrow(() -> given.unknown("run", given.id()));
  }
}
