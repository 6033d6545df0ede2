package dev.penstock.server.internal.console.page;

import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.PipelineCatalog;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.Instant;
import java.util.Optional;

/** The page that lists pipelines by name. */
public record PipelinesPage(
    String part,
    PagedList<PipelineCatalog.PipelineOverview> pipelines,
    Instant now,
    RunActivity activity)
    implements LivePage {
  /** How many runs of each pipeline a list shows. */
  static final int RUNS = 14;

  public static PipelinesPage of(AuthenticatedRequest request) {
    request.guard().require(CallPermission.READ, "list pipelines");
    RunActivity activity = RunActivity.of(request.unguarded(), Optional.empty());
    String part = PageParameters.text(request, "name").orElse("");
    PipelineCatalog catalog = new PipelineCatalog(request.unguarded());
    return new PipelinesPage(
        part,
        PagedList.of(request, (cursor, size) -> catalog.page(part, RUNS, cursor, size)),
        new OutstandingWork(request.unguarded()).now(),
        activity);
  }
}
