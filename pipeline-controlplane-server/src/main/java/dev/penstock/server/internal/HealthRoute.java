package dev.penstock.server.internal;

import dev.penstock.controlplane.internal.calls.GreetingCalls;
import dev.penstock.controlplane.internal.http.HttpStore;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** Serves {@code /health}, which tells whether this server can use its store. */
final class HealthRoute {
  /** The route needs no token, so its answer is cached this long to protect the store. */
  private static final Duration CACHE_TIME = Duration.ofSeconds(1);

  private final JdbcStore store;
  private final ReentrantLock asking = new ReentrantLock();
  private volatile long askedAt = System.nanoTime() - CACHE_TIME.toNanos();
  private volatile boolean up = true;

  private HealthRoute(JdbcStore store) {
    this.store = store;
  }

  static HttpRoute of(JdbcStore store) {
    HealthRoute health = new HealthRoute(store);
    return HttpRoute.open(
        HandlerType.GET,
        "/health",
        (http, gateway) -> {
          if (!health.isUp()) {
            throw new HttpRefusal(503, "Cannot use the store. The server's log says why.");
          }
          http.contentType(AuthenticatedRequest.JSON)
              .result(JsonCodec.write(new JsonObject().with("status", "UP")));
        });
  }

  private boolean isUp() {
    if (System.nanoTime() - askedAt >= CACHE_TIME.toNanos() && asking.tryLock()) {
      try {
        GreetingCalls.ServerGreeting unused =
            store.greeting().hello(Optional.empty(), HttpStore.FORMAT);
        up = true;
      } catch (PipelineException e) {
        up = false;
      } finally {
        askedAt = System.nanoTime();
        asking.unlock();
      }
    }
    return up;
  }
}
