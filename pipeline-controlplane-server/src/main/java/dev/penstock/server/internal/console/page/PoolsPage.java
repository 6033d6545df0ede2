package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.Instant;
import java.util.List;

/** The page of the policy's pools, with the runs that hold their places or wait for one. */
public record PoolsPage(List<PoolStore.PoolStatus> pools, Instant now) implements LivePage {
  public static PoolsPage of(AuthenticatedRequest request) {
    return new PoolsPage(
        request.store().pools().list(), new OutstandingWork(request.unguarded()).now());
  }

  @Override
  public RunActivity activity() {
    if (pools.stream().anyMatch(pool -> pool.used() > 0)) {
      return RunActivity.LIVE;
    }
    return pools.stream().anyMatch(pool -> pool.waiting() > 0)
        ? RunActivity.WAITING
        : RunActivity.NONE;
  }
}
