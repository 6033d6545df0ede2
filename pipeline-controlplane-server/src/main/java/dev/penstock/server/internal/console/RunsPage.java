package dev.penstock.server.internal.console;

import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.web.Visit;
import java.util.Optional;

/** The runs that pass some filters, newest first. */
public record RunsPage(
    Optional<String> pipeline,
    Optional<RunStatus> status,
    Optional<Publication> publication,
    Listing<RunRecord> runs) {

  public static RunsPage of(Visit visit) {
    Optional<String> pipeline = Asked.text(visit, "pipeline");
    Optional<RunStatus> status = Asked.choice(visit, "status", RunStatus.class);
    Optional<Publication> publication = Asked.choice(visit, "publication", Publication.class);
    RunCalls runs = visit.store().runs();
    return new RunsPage(
        pipeline,
        status,
        publication,
        Listing.of(
            visit, (cursor, size) -> runs.page(pipeline, status, publication, cursor, size)));
  }

  public boolean isFiltered() {
    return pipeline.isPresent() || status.isPresent() || publication.isPresent();
  }
}
