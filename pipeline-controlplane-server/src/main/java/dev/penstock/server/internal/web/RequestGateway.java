package dev.penstock.server.internal.web;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.pool.ConnectionLane;
import dev.penstock.server.internal.web.HttpRoute.AuthenticatedHandler;
import dev.penstock.server.internal.web.HttpRoute.RequiredCredential;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every request passes through here. The gateway authenticates it, applies its token's rate limit,
 * and audits refusals. Heartbeats have their own threads and connections, and no rate limit.
 */
public final class RequestGateway implements AutoCloseable {
  /** The cookie that holds the secret of a browser's session. */
  public static final String COOKIE = "penstock_session";

  private static final Logger LOG = LoggerFactory.getLogger(RequestGateway.class);
  private static final int AT_ONCE = 256;

  /** The limit for heartbeats whose token is not yet known here as a worker's. */
  private static final int UNKNOWN_HEARTBEATS_AT_ONCE = 16;

  private final JdbcStore ordinary;
  private final JdbcStore urgent;
  private final int rate;
  private final Semaphore ordinaryPermits = new Semaphore(AT_ONCE);
  private final Semaphore unknownHeartbeatPermits = new Semaphore(UNKNOWN_HEARTBEATS_AT_ONCE);
  private final BodyBudget bodies = new BodyBudget();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final MeterRegistry meters;
  private final TokenRateLimits anonymous;

  /** Limits by token id. Only valid tokens are added, so callers cannot make the map grow. */
  private final Map<String, TokenRateLimits> limitsByToken = new ConcurrentHashMap<>();

  /** The tokens, by digest, whose last heartbeat was accepted. This picks a queue, not rights. */
  private final Map<String, TokenRateLimits> workers = new ConcurrentHashMap<>();

  private volatile boolean draining;

  public RequestGateway(JdbcStore store, int rate, MeterRegistry meters) {
    this.rate = rate;
    this.meters = meters;
    ordinary = ConnectionLane.REQUESTS.open(store);
    urgent = ConnectionLane.HEARTBEATS.open(store);
    anonymous = new TokenRateLimits(rate);
    Gauge.builder("pipeline.server.requests.in.flight", inFlight::get)
        .description("Requests that this server is answering.")
        .register(meters);
  }

  public void serve(HttpRoute route, Context http) {
    inFlight.incrementAndGet();
    Timer.Sample timing = Timer.start(meters);
    http.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    try {
      if (draining) {
        throw new HttpRefusal(503, "Cannot answer now: this server is stopping.");
      }
      route.handler().serve(http, this);
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      HttpRefusal refusal = HttpRefusal.of(e, route);
      // An export that has begun can only be cut short, which the client detects.
      if (!http.res().isCommitted()) {
        if (HttpRefusal.isTransient(refusal.status())) {
          http.header("Retry-After", "1");
        }
        // If Jetty finds an unread body only after a long reply has begun, it drops the connection.
        if (!ServletContextRequest.getServletContextRequest(http.req()).consumeAvailable()) {
          http.header("Connection", "close");
        }
        route.onRefusal().accept(http, refusal);
      }
    } finally {
      inFlight.decrementAndGet();
      // The label is the route's pattern and not the path, which keeps the number of series small.
      timing.stop(
          Timer.builder("pipeline.server.request.duration")
              .description("Requests that this server has answered, and their time.")
              .tags("method", route.method().name(), "route", route.path())
              .tag("code", Integer.toString(http.statusCode()))
              .register(meters));
    }
  }

  /** Opens a session and returns its cookie's secret, or throws an {@link HttpRefusal}. */
  public String signIn(Context http, String tokenSecret) throws IOException {
    String session = AccessToken.newSecret();
    serveOrdinary(
        http,
        Optional.of(tokenSecret.strip()),
        CallerCredentials::token,
        request ->
            new CallerCredentials(request.unguarded().database())
                .signIn(UniqueIds.digest(tokenSecret.strip()), UniqueIds.digest(session)));
    return session;
  }

  /** Returns the store on the heartbeats' connections, which slow requests cannot occupy. */
  public JdbcStore urgentStore() {
    return urgent;
  }

  /** Audits the refusal of an unauthenticated caller. */
  public void auditAnonymous(Context http, HttpRefusal refusal) {
    audit(http, Optional.empty(), "store", refusal.status(), refusal);
  }

  /** Refuses new requests, and waits up to {@code limit} for those in flight. */
  public void drain(Duration limit) {
    draining = true;
    long deadline = System.nanoTime() + limit.toNanos();
    while (inFlight.get() > 0
        && deadline - System.nanoTime() > 0
        && StoreRetry.sleep(Duration.ofMillis(10))) {
      LOG.trace("Waiting for requests to end.");
    }
  }

  @Override
  public void close() {
    ordinary.close();
    urgent.close();
  }

  void admit(Context http, RequiredCredential credential, AuthenticatedHandler action)
      throws IOException {
    if (credential == RequiredCredential.SESSION) {
      Optional<String> cookie = Optional.ofNullable(http.cookie(COOKIE));
      if (cookie.isEmpty()) {
        throw new HttpRefusal(401, "Cannot show that page: sign in first.");
      }
      serveOrdinary(http, cookie, CallerCredentials::session, action);
      return;
    }
    Optional<String> secret =
        Optional.ofNullable(http.header("Authorization"))
            .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
            .map(header -> header.substring(7).strip());
    if (credential == RequiredCredential.HEARTBEAT) {
      heartbeat(http, secret, action);
    } else {
      serveOrdinary(http, secret, CallerCredentials::token, action);
    }
  }

  private void serveOrdinary(
      Context http,
      Optional<String> secret,
      BiFunction<CallerCredentials, String, Optional<AccessToken>> lookUp,
      AuthenticatedHandler action)
      throws IOException {
    withPermit(
        ordinaryPermits,
        () -> serveAs(http, authenticate(http, ordinary, secret, lookUp), ordinary, true, action));
  }

  private void heartbeat(Context http, Optional<String> secret, AuthenticatedHandler action)
      throws IOException {
    String digest = UniqueIds.digest(secret.orElse(""));
    TokenRateLimits known = workers.get(digest);
    withPermit(
        known == null ? unknownHeartbeatPermits : known.heartbeats(),
        () -> {
          AccessToken token;
          try {
            token = authenticate(http, urgent, secret, CallerCredentials::token);
          } catch (HttpRefusal refusal) {
            workers.remove(digest);
            throw refusal;
          }
          boolean isWorker = CallPermission.WORK.isHeldBy(token);
          if (isWorker) {
            workers.put(digest, limitsOf(token));
          }
          serveAs(http, token, isWorker ? urgent : ordinary, !isWorker, action);
        });
  }

  /** Looks the token up on every request, so that a revocation holds at once on every server. */
  private AccessToken authenticate(
      Context http,
      JdbcStore store,
      Optional<String> secret,
      BiFunction<CallerCredentials, String, Optional<AccessToken>> lookUp) {
    Optional<AccessToken> token =
        secret
            .filter(AccessToken::isSecret)
            .flatMap(
                text ->
                    lookUp.apply(new CallerCredentials(store.database()), UniqueIds.digest(text)));
    if (token.filter(found -> found.revokedAt().isEmpty()).isPresent()) {
      return token.get();
    }
    String unknown =
        secret.isEmpty()
            ? "Cannot answer without a token. Send the header 'Authorization: Bearer TOKEN'."
            : "Cannot use that token: this store does not know it. Check it, or ask an admin for another.";
    String revoked = "Cannot use the token of %s: it was revoked. Ask an admin for another.";
    HttpRefusal refusal =
        new HttpRefusal(401, token.isPresent() ? revoked.formatted(token.get().name()) : unknown);
    audit(http, token, "store", refusal.status(), refusal);
    throw refusal;
  }

  private void serveAs(
      Context http,
      AccessToken token,
      JdbcStore store,
      boolean limited,
      AuthenticatedHandler action)
      throws IOException {
    try (AuthenticatedRequest request = new AuthenticatedRequest(http, token, store, bodies)) {
      if (limited && !limitsOf(token).takeRequest()) {
        throw new HttpRefusal(
            429,
            "Cannot answer now: the token of %s is past its %s a second. Slow down, or raise the server's --rate-limit."
                .formatted(token.name(), SafeText.count(rate, "request")));
      }
      action.serve(request);
    } catch (AccessDeniedException denied) {
      audit(http, Optional.of(token), denied.subject(), 403, denied);
      throw denied;
    } catch (HttpRefusal refusal) {
      if (Set.of(403, 413, 429).contains(refusal.status())) {
        audit(http, Optional.of(token), "store", refusal.status(), refusal);
      }
      throw refusal;
    }
  }

  private void audit(
      Context http,
      Optional<AccessToken> token,
      String subject,
      int status,
      PipelineException refusal) {
    if (!token.map(this::limitsOf).orElse(anonymous).takeAudit(status)) {
      return;
    }
    StoreCaller caller =
        token
            .map(StoreCaller::of)
            .orElse(new StoreCaller(CallerCredentials.ANONYMOUS, false, TokenScope.STORE, false));
    String kind = status == 429 ? "rate" : status == 413 ? "size" : "access";
    String summary = http.method().name() + " " + http.endpoint().path + " from " + http.ip();
    try {
      new CallerCredentials(ordinary.as(caller).database())
          .refused(kind, subject, summary + ": " + refusal.getMessage());
    } catch (PipelineException e) {
      LOG.warn("Cannot audit the refusal of {}. {}", summary, e.getMessage());
    }
  }

  private TokenRateLimits limitsOf(AccessToken token) {
    return limitsByToken.computeIfAbsent(token.id(), id -> new TokenRateLimits(rate));
  }

  private interface IoRunnable {
    void run() throws IOException;
  }

  private static void withPermit(Semaphore permits, IoRunnable work) throws IOException {
    if (!permits.tryAcquire()) {
      throw new HttpRefusal(503, "Cannot answer now: the server is busy.");
    }
    try {
      work.run();
    } finally {
      permits.release();
    }
  }
}
