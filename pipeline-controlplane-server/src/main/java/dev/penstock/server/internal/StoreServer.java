package dev.penstock.server.internal;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.console.ConsoleRoutes;
import dev.penstock.server.internal.lineage.LineageRoutes;
import dev.penstock.server.internal.logs.LogRoutes;
import dev.penstock.server.internal.logs.ServerLogs;
import dev.penstock.server.internal.metrics.MetricsRoutes;
import dev.penstock.server.internal.rest.RestRoutes;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import dev.penstock.server.internal.web.RequestGateway;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.HttpResponseException;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.BindException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Serves one store over HTTP. All state is in the store, so several servers can share it. */
public final class StoreServer implements AutoCloseable {
  private static final int MAX_THREADS = 600;
  private static final int ACCEPT_QUEUE = 1_024;
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(5);

  private final RequestGateway gateway;
  private final List<HttpRoute> routes;
  private final Javalin javalin;
  private final URI url;

  /**
   * Starts listening. The caller still has to close the store.
   *
   * @param settings the home and the connections through which approved runs are published
   */
  public StoreServer(JdbcStore store, WorkerSettings settings, ListenOptions listening) {
    InetAddress address = listening.address();
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    gateway = new RequestGateway(store, listening.rate(), meters);
    ServerLogs logs = new ServerLogs(settings);
    routes =
        Stream.of(
                StoreCallRoutes.all(logs),
                LogRoutes.all(logs),
                RestRoutes.all(settings),
                LineageRoutes.all(),
                ConsoleRoutes.all(settings),
                MetricsRoutes.all(meters),
                List.of(HealthRoute.of(gateway.urgentStore())))
            .flatMap(List::stream)
            .toList();
    javalin = Javalin.create(config -> configure(config, listening, address));
    try {
      url = listening.url(javalin.start().port());
    } catch (RuntimeException e) {
      close();
      throw explain(e, listening);
    }
  }

  public URI url() {
    return url;
  }

  public List<HttpRoute> routes() {
    return routes;
  }

  /** Refuses new requests, and waits a limited time for those in flight. */
  @Override
  public void close() {
    gateway.drain(LONGEST_DRAIN);
    javalin.stop();
    gateway.close();
  }

  private void configure(JavalinConfig config, ListenOptions listening, InetAddress address) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("penstock-http");
    threads.setDaemon(true);
    threads.setStopTimeout(1_000);
    config.jetty.threadPool = threads;
    config.jetty.modifyServer(server -> server.setErrorHandler(new MalformedRequestHandler()));
    config.jetty.addConnector((server, http) -> connector(server, http, listening, address));
    for (HttpRoute route : routes) {
      config.routes.addHttpHandler(
          route.method(), route.path(), http -> gateway.serve(route, http));
    }
    config.routes.exception(HttpResponseException.class, HttpRefusal::answerUnrouted);
  }

  private static ServerConnector connector(
      Server server, HttpConfiguration http, ListenOptions listening, InetAddress address) {
    http.setSendServerVersion(false);
    ServerConnector connector;
    if (listening.tls().isPresent()) {
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setSslContext(listening.tls().get());
      // Clients verify the host name themselves, and a health probe may call by IP address.
      http.addCustomizer(new SecureRequestCustomizer(false));
      connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
    } else {
      connector = new ServerConnector(server, new HttpConnectionFactory(http));
    }
    connector.setHost(address.getHostAddress());
    connector.setPort(listening.port());
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    return connector;
  }

  private static RuntimeException explain(RuntimeException thrown, ListenOptions listening) {
    for (Throwable cause : CauseChain.of(thrown)) {
      if (cause instanceof BindException) {
        return PipelineException.invalid(
            "Cannot listen on %s, port %s: %s. Choose another --port or --host."
                .formatted(
                    listening.host(),
                    listening.port(),
                    String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT)));
      }
    }
    return thrown;
  }
}
