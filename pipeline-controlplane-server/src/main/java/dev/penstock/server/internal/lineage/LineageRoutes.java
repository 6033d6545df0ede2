package dev.penstock.server.internal.lineage;

import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent;
import dev.penstock.controlplane.internal.jdbc.openlineage.JdbcForeignJobs;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.access.CallSubject;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Receives the OpenLineage events of other producers. */
public final class LineageRoutes {
  private static final int MAX_BODY = 4 << 20;

  private LineageRoutes() {}

  /** The second path is the default of OpenLineage's HTTP transports. */
  public static List<HttpRoute> all() {
    return Stream.of("/api/v1/lineage-events", "/api/v1/lineage")
        .map(path -> HttpRoute.api(HandlerType.POST, path, LineageRoutes::take))
        .toList();
  }

  private static void take(AuthenticatedRequest request) throws IOException {
    request.guard().require(CallPermission.WORK, "send lineage events");
    request.requireNoQuery();
    boolean recorded =
        LineageEventReader.read(request.body(MAX_BODY))
            .map(event -> record(request, event))
            .orElse(false);
    request.json(new JsonObject().with("recorded", recorded));
  }

  private static boolean record(AuthenticatedRequest request, ForeignEvent event) {
    JdbcForeignJobs jobs = new JdbcForeignJobs(request.unguarded().database());
    // This precedes the scope check: an agent in a job uses the job's token with its own names.
    if (jobs.noteIfInner(event)) {
      return false;
    }
    request
        .guard()
        .require(
            CallPermission.WORK,
            new CallSubject(CallSubject.Kind.PIPELINE, event.job()),
            "send that job's lineage");
    return jobs.record(event);
  }
}
