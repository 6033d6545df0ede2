package dev.penstock.server.internal.metrics;

import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.HandlerType;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Serves {@code /metrics}: the store's figures in the token's scope, then this server's own. */
public final class MetricsRoutes {
  /** A large store's figures take much memory, so only this many scrapes run at once. */
  private static final int AT_ONCE = 2;

  private static final int LONGEST_WAIT_SECONDS = 5;

  private final PrometheusMeterRegistry serverMeters;
  private final MetricsQueries figures = new MetricsQueries();
  private final Semaphore turns = new Semaphore(AT_ONCE, true);

  private MetricsRoutes(PrometheusMeterRegistry serverMeters) {
    this.serverMeters = serverMeters;
    Runtime jvm = Runtime.getRuntime();
    Gauge.builder("pipeline.server.heap.used.bytes", () -> jvm.totalMemory() - jvm.freeMemory())
        .description("The heap that this server uses.")
        .register(serverMeters);
    Gauge.builder("pipeline.server.heap.max.bytes", jvm::maxMemory)
        .description("The heap that this server may use.")
        .register(serverMeters);
  }

  public static List<HttpRoute> all(PrometheusMeterRegistry meters) {
    return List.of(HttpRoute.api(HandlerType.GET, "/metrics", new MetricsRoutes(meters)::scrape));
  }

  private void scrape(AuthenticatedRequest request) {
    request.guard().require(CallPermission.READ, "read the metrics");
    request.requireNoQuery();
    awaitTurn();
    try {
      String text = StoreMetrics.scrape(figures.read(request.unguarded())) + serverMeters.scrape();
      request.http().contentType("text/plain; version=0.0.4; charset=utf-8").result(text);
    } finally {
      turns.release();
    }
  }

  private void awaitTurn() {
    try {
      if (turns.tryAcquire(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new HttpRefusal(
        503, "Cannot read the metrics now: other scrapes are under way. Try again.");
  }
}
