package dev.penstock.server.internal.rest;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.access.CallSubject;
import java.util.Optional;

/** The endpoint {@code /quality-results}. */
final class QualityEndpoint {
  private static final String ACTION = "list quality results";
  private static final RequestField<String> ASSET = RequestField.identifier("asset");
  private static final RequestField<String> RUN = RequestField.identifier("run");
  private static final RequestField<CheckOutcome> OUTCOME =
      RequestField.constant("outcome", CheckOutcome.class);

  private QualityEndpoint() {}

  static RestEndpoint results() {
    return RestEndpoint.list(
        "/quality-results",
        ACTION,
        QualityEndpoint::page,
        ASSET,
        RUN,
        RunEndpoints.PIPELINE,
        OUTCOME);
  }

  private static JsonObject page(RestRequest request) {
    QualityResults.QualityFilter filter =
        new QualityResults.QualityFilter(
            inScope(request, ASSET, CallSubject.Kind.ASSET),
            inScope(request, RUN, CallSubject.Kind.RUN),
            inScope(request, RunEndpoints.PIPELINE, CallSubject.Kind.PIPELINE),
            request.find(OUTCOME));
    QualityResults results = new QualityResults(request.caller().unguarded());
    return request.page(
        (cursor, limit) -> results.page(filter, cursor, limit), QualityEndpoint::view);
  }

  private static Optional<String> inScope(
      RestRequest request, RequestField<String> field, CallSubject.Kind kind) {
    Optional<String> id = request.find(field);
    id.ifPresent(
        named ->
            request
                .caller()
                .guard()
                .require(CallPermission.READ, new CallSubject(kind, named), ACTION));
    return id;
  }

  private static JsonObject view(QualityResults.VersionCheckResult result) {
    return RunViews.check(result.check())
        .with("asset", result.slot().asset())
        .with("partition", result.slot().partition().map(Partition::toString))
        .with("version", result.version())
        .with("runId", result.runId())
        .with("pipelineId", result.pipelineId())
        .with("createdAt", result.createdAt());
  }
}
