package dev.penstock.server.internal.lineage;

import dev.penstock.controlplane.internal.jdbc.foreign.ForeignEvent;
import dev.penstock.controlplane.internal.jdbc.foreign.ForeignJobs;
import dev.penstock.controlplane.internal.jdbc.query.CallSubject;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Where other producers send their events. */
public final class LineageRoutes {
  private static final int MAX_BODY = 4 << 20;

  private LineageRoutes() {}

  /** The second is where OpenLineage's HTTP transports send unless they are told otherwise. */
  public static List<HttpRoute> all() {
    return Stream.of("/api/v1/lineage-events", "/api/v1/lineage")
        .map(path -> HttpRoute.api(HandlerType.POST, path, LineageRoutes::take))
        .toList();
  }

  private static void take(AuthenticatedRequest visit) throws IOException {
    visit.guard().require(CallPermission.WORK, "send lineage events");
    visit.requireNoQuery();
    boolean recorded =
        LineageEventReader.read(visit.body(MAX_BODY))
            .map(event -> record(visit, event))
            .orElse(false);
    visit.json(new JsonObject().with("recorded", recorded));
  }

  private static boolean record(AuthenticatedRequest visit, ForeignEvent event) {
    ForeignJobs jobs = new ForeignJobs(visit.unguarded());
    // Before the scope, since an agent inside a pipeline's job has its token, and names of its own.
    if (jobs.noteIfInner(event)) {
      return false;
    }
    visit
        .guard()
        .require(
            CallPermission.WORK,
            new CallSubject(CallSubject.Kind.PIPELINE, event.job()),
            "send that job's lineage");
    return jobs.record(event);
  }
}
