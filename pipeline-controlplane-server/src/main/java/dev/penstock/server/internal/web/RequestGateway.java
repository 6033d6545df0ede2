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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes every request in: finds its token in the store, holds it to that token's rate, and audits
 * what is refused. Heartbeats have threads and connections of their own, and no rate.
 */
public final class RequestGateway implements AutoCloseable {
  /** Holds the secret of a browser's session. */
  public static final String COOKIE = "penstock_session";

  private static final Logger LOG = LoggerFactory.getLogger(RequestGateway.class);
  private static final int AT_ONCE = 256;

  /** Heartbeats with a token that this server has yet to see, or that may not send any. */
  private static final int STRANGERS_AT_ONCE = 16;

  private static final int CONNECTIONS = 16;
  private static final int HEARTBEAT_CONNECTIONS = 4;

  private final JdbcStore ordinary;
  private final JdbcStore urgent;
  private final int rate;
  private final Semaphore room = new Semaphore(AT_ONCE);
  private final Semaphore strangers = new Semaphore(STRANGERS_AT_ONCE);
  private final BodyBudget bodies = new BodyBudget();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final MeterRegistry meters;
  private final TokenRateLimits anonymous;

  /** By the token's id. Only tokens of the store get here, so it grows no larger than that. */
  private final Map<String, TokenRateLimits> allowances = new ConcurrentHashMap<>();

  /** By digest, the tokens whose latest heartbeat was let in. It only chooses a queue. */
  private final Map<String, TokenRateLimits> workers = new ConcurrentHashMap<>();

  private volatile boolean draining;

  public RequestGateway(JdbcStore store, int rate, MeterRegistry meters) {
    this.rate = rate;
    this.meters = meters;
    ordinary = store.lane(CONNECTIONS);
    urgent = store.lane(HEARTBEAT_CONNECTIONS);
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
      route.door().serve(http, this);
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      HttpRefusal refusal = HttpRefusal.of(e, route);
      // An export that has begun can only be cut short, which its reader notices.
      if (!http.res().isCommitted()) {
        if (HttpRefusal.isPassing(refusal.status())) {
          http.header("Retry-After", "1");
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

  /** Returns the secret for the browser's {@link #COOKIE}, or throws a {@link HttpRefusal}. */
  public String signIn(Context http, String tokenSecret) throws IOException {
    String session = AccessToken.newSecret();
    within(
        room,
        () -> {
          AccessToken token =
              identify(http, ordinary, Optional.of(tokenSecret.strip()), CallerCredentials::token);
          visit(
              http,
              token,
              ordinary,
              true,
              visit ->
                  new CallerCredentials(visit.unguarded())
                      .signIn(UniqueIds.digest(tokenSecret.strip()), UniqueIds.digest(session)));
        });
    return session;
  }

  /** Audits what an open route refuses of a caller who is not known. */
  public void auditStranger(Context http, HttpRefusal refusal) {
    audit(http, Optional.empty(), "store", refusal.status(), refusal);
  }

  /** Turns new requests away, and waits for those under way. */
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

  void admit(
      Context http, HttpRoute.RequiredCredential entry, HttpRoute.AuthenticatedHandler action)
      throws IOException {
    if (entry == HttpRoute.RequiredCredential.SESSION) {
      Optional<String> cookie = Optional.ofNullable(http.cookie(COOKIE));
      if (cookie.isEmpty()) {
        throw new HttpRefusal(401, "Cannot show that page: sign in first.");
      }
      within(
          room,
          () ->
              visit(
                  http,
                  identify(http, ordinary, cookie, CallerCredentials::session),
                  ordinary,
                  true,
                  action));
      return;
    }
    Optional<String> secret =
        Optional.ofNullable(http.header("Authorization"))
            .filter(header -> header.regionMatches(true, 0, "Bearer ", 0, 7))
            .map(header -> header.substring(7).strip());
    if (entry == HttpRoute.RequiredCredential.HEARTBEAT) {
      heartbeat(http, secret, action);
    } else {
      within(
          room,
          () ->
              visit(
                  http,
                  identify(http, ordinary, secret, CallerCredentials::token),
                  ordinary,
                  true,
                  action));
    }
  }

  private void heartbeat(
      Context http, Optional<String> secret, HttpRoute.AuthenticatedHandler action)
      throws IOException {
    String digest = UniqueIds.digest(secret.orElse(""));
    TokenRateLimits known = workers.get(digest);
    within(
        known == null ? strangers : known.heartbeats(),
        () -> {
          AccessToken token;
          try {
            token = identify(http, urgent, secret, CallerCredentials::token);
          } catch (HttpRefusal refusal) {
            workers.remove(digest);
            throw refusal;
          }
          boolean isWorker = CallPermission.WORK.isHeldBy(token);
          if (isWorker) {
            workers.put(digest, allowance(token));
          }
          visit(http, token, isWorker ? urgent : ordinary, !isWorker, action);
        });
  }

  /** The store is asked each time, so that a revocation holds at once on every server. */
  private AccessToken identify(
      Context http,
      JdbcStore store,
      Optional<String> secret,
      BiFunction<CallerCredentials, String, Optional<AccessToken>> lookUp) {
    Optional<AccessToken> token =
        secret
            .filter(AccessToken::isSecret)
            .flatMap(text -> lookUp.apply(new CallerCredentials(store), UniqueIds.digest(text)));
    if (token.filter(found -> found.revokedAt().isEmpty()).isPresent()) {
      return token.get();
    }
    HttpRefusal refusal =
        new HttpRefusal(
            401,
            token
                .map(
                    found ->
                        "Cannot use the token of "
                            + found.name()
                            + ": it was revoked. Ask an admin for another.")
                .orElse(
                    secret.isEmpty()
                        ? "Cannot answer without a token. Send the header 'Authorization: Bearer TOKEN'."
                        : "Cannot use that token: this store does not know it. Check it, or ask an admin for another."));
    audit(http, token, "store", refusal.status(), refusal);
    throw refusal;
  }

  private void visit(
      Context http,
      AccessToken token,
      JdbcStore store,
      boolean limited,
      HttpRoute.AuthenticatedHandler action)
      throws IOException {
    try (AuthenticatedRequest visit = new AuthenticatedRequest(http, token, store, bodies)) {
      if (limited && !allowance(token).takeRequest()) {
        throw new HttpRefusal(
            429,
            "Cannot answer now: the token of %s is past its %s a second. Slow down, or raise the server's --rate-limit."
                .formatted(token.name(), SafeText.count(rate, "request")));
      }
      action.serve(visit);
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
    if (!token.map(this::allowance).orElse(anonymous).takeAudit(status)) {
      return;
    }
    StoreCaller caller =
        token
            .map(StoreCaller::of)
            .orElse(new StoreCaller(CallerCredentials.ANONYMOUS, false, TokenScope.STORE, false));
    String kind = status == 429 ? "rate" : status == 413 ? "size" : "access";
    String request = http.method().name() + " " + http.endpoint().path + " from " + http.ip();
    try {
      new CallerCredentials(ordinary.as(caller))
          .refused(kind, subject, request + ": " + refusal.getMessage());
    } catch (PipelineException e) {
      LOG.warn("Cannot audit the refusal of {}. {}", request, e.getMessage());
    }
  }

  private TokenRateLimits allowance(AccessToken token) {
    return allowances.computeIfAbsent(token.id(), id -> new TokenRateLimits(rate));
  }

  private interface IoRunnable {
    void run() throws IOException;
  }

  private static void within(Semaphore places, IoRunnable work) throws IOException {
    if (!places.tryAcquire()) {
      throw new HttpRefusal(503, "Cannot answer now: the server is busy.");
    }
    try {
      work.run();
    } finally {
      places.release();
    }
  }
}
