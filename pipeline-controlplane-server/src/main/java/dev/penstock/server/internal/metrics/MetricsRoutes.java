package dev.penstock.server.internal.metrics;

import dev.penstock.controlplane.internal.jdbc.query.StoreFigures;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import dev.penstock.server.internal.web.Traffic;
import io.javalin.http.HandlerType;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** {@code /metrics}. */
public final class MetricsRoutes {
  /** A large store's figures take some megabytes, so scrapes take turns. */
  private static final int AT_ONCE = 2;

  private static final int LONGEST_WAIT_SECONDS = 5;

  private final Traffic traffic;
  private final StoreFigures figures = new StoreFigures();
  private final Semaphore turns = new Semaphore(AT_ONCE, true);

  private MetricsRoutes(Traffic traffic) {
    this.traffic = traffic;
  }

  public static List<HttpRoute> all(Traffic traffic) {
    return List.of(HttpRoute.api(HandlerType.GET, "/metrics", new MetricsRoutes(traffic)::scrape));
  }

  private void scrape(AuthenticatedRequest visit) {
    visit.guard().require(CallPermission.READ, "read the metrics");
    visit.requireNoQuery();
    awaitTurn();
    try {
      Exposition out = new Exposition();
      StoreMetrics.write(figures.read(visit.unguarded()), out);
      writeOwn(out);
      visit.http().contentType(Exposition.MEDIA_TYPE).result(out.end());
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
    throw new HttpRefusal(503, "Cannot read the metrics now: other scrapes are under way. Try again.");
  }

  private void writeOwn(Exposition out) {
    String requests = "server_request_duration_seconds";
    out.family(requests, "summary", "Requests that this server has answered, and their time.");
    traffic
        .totals()
        .forEach(
            (kind, total) -> {
              List<String> labels =
                  List.of(
                      "method",
                      kind.method(),
                      "route",
                      kind.route(),
                      "code",
                      String.valueOf(kind.status()));
              out.sample(requests + "_count", labels, BigDecimal.valueOf(total.count()));
              out.sample(requests + "_sum", labels, BigDecimal.valueOf(total.nanos(), 9));
            });
    Runtime jvm = Runtime.getRuntime();
    out.gauge(
        "server_requests_in_flight",
        "Requests that this server is answering.",
        BigDecimal.valueOf(traffic.underWay()));
    out.gauge(
        "server_heap_used_bytes",
        "The heap that this server uses.",
        BigDecimal.valueOf(jvm.totalMemory() - jvm.freeMemory()));
    out.gauge(
        "server_heap_max_bytes",
        "The heap that this server may use.",
        BigDecimal.valueOf(jvm.maxMemory()));
  }
}
