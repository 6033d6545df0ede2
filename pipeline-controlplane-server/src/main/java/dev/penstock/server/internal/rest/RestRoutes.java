package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.openapi.OpenApiDocument;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.HttpRoute;
import java.util.List;
import java.util.stream.Stream;

/** The routes under {@code /api/v1} that people and other programs call. */
public final class RestRoutes {
  private RestRoutes() {}

  public static List<HttpRoute> all(WorkerSettings settings) {
    return endpoints(settings).stream().map(RestEndpoint::route).toList();
  }

  static List<RestEndpoint> endpoints(WorkerSettings settings) {
    ApprovalDecider decider = new ApprovalDecider(settings);
    return Stream.of(
            PipelineEndpoints.all(),
            PauseEndpoints.all(),
            StreamEndpoints.all(),
            CapacityEndpoints.all(),
            RunEndpoints.all(decider),
            AssetEndpoints.all(),
            List.of(QualityEndpoint.results()),
            BackfillEndpoints.all(decider),
            GovernanceEndpoints.all(decider),
            List.of(
                RestEndpoint.get(
                    "/openapi.json", "describe the API", request -> OpenApiDocument.document())))
        .flatMap(List::stream)
        .toList();
  }
}
