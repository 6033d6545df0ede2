package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.Optional;

/** The page that lists runs, filtered and newest first. */
public record RunsPage(
    Optional<String> pipeline,
    Optional<RunStatus> status,
    Optional<Publication> publication,
    PagedList<RunRecord> runs,
    RunActivity activity)
    implements LivePage {

  public static RunsPage of(AuthenticatedRequest request) {
    Optional<String> pipeline = PageParameters.text(request, "pipeline");
    Optional<RunStatus> status = PageParameters.choice(request, "status", RunStatus.class);
    Optional<Publication> publication =
        PageParameters.choice(request, "publication", Publication.class);
    RunCalls runs = request.store().runs();
    RunActivity activity = RunActivity.of(request.unguarded(), pipeline);
    return new RunsPage(
        pipeline,
        status,
        publication,
        PagedList.of(
            request, (cursor, size) -> runs.page(pipeline, status, publication, cursor, size)),
        activity);
  }

  public boolean isFiltered() {
    return pipeline.isPresent() || status.isPresent() || publication.isPresent();
  }
}
