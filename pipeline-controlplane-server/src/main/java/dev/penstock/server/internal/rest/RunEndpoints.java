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

/** The endpoints under {@code /runs}. */
final class RunEndpoints {
  static final RequestField<String> PIPELINE = RequestField.identifier("pipeline");
  static final RequestField<RunStatus> STATUS = RequestField.constant("status", RunStatus.class);
  static final RequestField<Publication> PUBLICATION =
      RequestField.constant("publication", Publication.class);

  private RunEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decider) {
    return List.of(
        RestEndpoint.list(
            "/runs",
            "list runs",
            request -> page(request, request.find(PIPELINE)),
            PIPELINE,
            STATUS,
            PUBLICATION),
        RestEndpoint.get("/runs/{id}", "show a run", request -> RunViews.run(find(request))),
        steer("cancel", (request, reason) -> request.store().runs().cancel(request.id(), reason)),
        steer("retry", (request, reason) -> request.store().runs().retry(request.id(), reason)),
        decide(decider, true),
        decide(decider, false));
  }

  static JsonObject page(RestRequest request, Optional<String> pipelineId) {
    return request.page(
        (cursor, limit) ->
            request
                .store()
                .runs()
                .page(pipelineId, request.find(STATUS), request.find(PUBLICATION), cursor, limit),
        RunViews::run);
  }

  private static RestEndpoint steer(
      String verb, BiFunction<RestRequest, String, RunRecord> change) {
    return RestEndpoint.post(
        "/runs/{id}/" + verb,
        CallPermission.STEER,
        verb + " a run",
        request -> {
          RunRecord unused = find(request);
          return RunViews.run(
              HttpRefusal.asConflict(() -> change.apply(request, request.reason())));
        },
        RequestField.REASON);
  }

  private static RestEndpoint decide(ApprovalDecider decider, boolean approve) {
    String verb = approve ? "approve" : "reject";
    return RestEndpoint.post(
        "/runs/{id}/" + verb,
        CallPermission.DECIDE,
        verb + " a run",
        request -> {
          RunRecord unused = find(request);
          return GovernanceViews.approval(request.decideOnSubject(decider, approve));
        },
        RequestField.REASON);
  }

  private static RunRecord find(RestRequest request) {
    return request.lookUp("run", request.store().runs()::find);
  }
}
