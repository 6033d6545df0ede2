package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.Instant;
import java.util.List;

/** The list of streams. */
public record StreamsPage(List<StreamStatus> streams, Instant now) implements LivePage {
  public static StreamsPage of(AuthenticatedRequest request) {
    return new StreamsPage(
        request.store().streams().list(), new OutstandingWork(request.unguarded()).now());
  }

  /** A supervisor may launch a stream at any time, so the page also asks while none is running. */
  @Override
  public RunActivity activity() {
    return streams.stream().anyMatch(stream -> stream.health().isHeld())
        ? RunActivity.LIVE
        : RunActivity.WAITING;
  }
}
