package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Route;
import java.util.List;
import java.util.stream.Stream;

/** The routes under {@code /api/v1} that people and other programs call. */
public final class RestRoutes {
  private RestRoutes() {}

  public static List<Route> all(WorkerSettings settings) {
    return endpoints(settings).stream().map(Endpoint::route).toList();
  }

  static List<Endpoint> endpoints(WorkerSettings settings) {
    Decisions decisions = new Decisions(settings);
    return Stream.of(
            PipelineEndpoints.all(),
            RunEndpoints.all(decisions),
            AssetEndpoints.all(),
            List.of(QualityEndpoint.results()),
            BackfillEndpoints.all(decisions),
            GovernanceEndpoints.all(decisions),
            List.of(Endpoint.get("/openapi.json", "describe the API", given -> OpenApi.document())))
        .flatMap(List::stream)
        .toList();
  }
}
