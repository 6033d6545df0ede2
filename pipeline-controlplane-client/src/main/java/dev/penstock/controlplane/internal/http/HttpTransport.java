package dev.penstock.controlplane.internal.http;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLContext;

/** Sends a request until a server answers it, or patience runs out. Thread-safe. */
public final class HttpTransport {
  public static final Duration TIMEOUT = Duration.ofMinutes(1);
  public static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration CONNECT = Duration.ofSeconds(5);
  private static final long LONGEST_PAUSE_MILLIS = 2_000;
  private static final Set<Integer> TRY_AGAIN = Set.of(408, 429, 502, 503, 504);

  /**
   * One request.
   *
   * @param timeout how long a server may stay silent
   * @param repeatable false for one that is sent again only if it never left
   * @param sink takes the body of a reply that is no error; if empty, that body is returned
   */
  record CallRequest(
      String path,
      String mediaType,
      HttpRequest.BodyPublisher body,
      Duration timeout,
      Duration patience,
      boolean repeatable,
      Optional<Path> sink) {}

  /** Why one try failed, and how long the server has asked to be left alone. */
  private static final class FailedTry extends Exception {
    private final PipelineException reason;
    private final Duration pause;

    FailedTry(PipelineException reason, Duration pause) {
      super(null, null, false, false);
      this.reason = reason;
      this.pause = pause;
    }
  }

  private final ServerAddresses servers;
  private final String authorization;
  private final Duration timeout;
  private final Duration patience;
  private final HttpClient client;
  private volatile boolean answered;
  private volatile boolean closed;

  public HttpTransport(
      ServerAddresses servers,
      String token,
      Optional<SSLContext> tls,
      Duration timeout,
      Duration patience) {
    if (!AccessToken.isSecret(token.strip())) {
      throw PipelineException.invalid(
          "Cannot open the store %s: that is no token of Penstock's. One is 47 characters long, and starts with pst_. Make one with 'pipeline tokens create'."
              .formatted(servers));
    }
    this.servers = servers;
    this.timeout = timeout;
    this.patience = patience;
    authorization = "Bearer " + token.strip();
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Collections.min(List.of(CONNECT, timeout)));
    tls.ifPresent(builder::sslContext);
    client = builder.build();
  }

  String name() {
    return servers.toString();
  }

  Duration timeout() {
    return timeout;
  }

  Duration patience() {
    return patience;
  }

  /** An interrupt is kept for later, since a job that is being stopped still has to report. */
  byte[] send(CallRequest request) {
    if (closed) {
      throw PipelineException.invalid("Cannot use the store: it has been closed.");
    }
    long deadline = System.nanoTime() + request.patience().toNanos();
    boolean interrupted = false;
    try {
      for (int tries = 1; ; tries++) {
        interrupted |= Thread.interrupted();
        URI server = servers.current();
        try {
          return attempt(server, request);
        } catch (InterruptedException e) {
          interrupted = true;
          if (!request.repeatable()) {
            throw unknownOutcome("the wait for it was interrupted");
          }
        } catch (FailedTry setback) {
          servers.leave(server);
          Duration pause = tries % servers.count() == 0 ? pause(tries, setback) : Duration.ZERO;
          boolean late = System.nanoTime() + pause.toNanos() - deadline > 0;
          // One silence may have used all the patience up, and says little behind a load balancer.
          boolean enough = late && (tries > 1 || !setback.pause.isZero());
          if (tries >= servers.count()
              && (enough || !(setback.reason instanceof StoreUnavailable))) {
            throw setback.reason;
          }
          StoreRetry.sleep(pause);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The client's threads are daemons, and end when it is collected. */
  void close() {
    closed = true;
  }

  private byte[] attempt(URI server, CallRequest request) throws FailedTry, InterruptedException {
    HttpRequest http =
        HttpRequest.newBuilder(URI.create(server + request.path()))
            .header("Authorization", authorization)
            .header("Content-Type", request.mediaType())
            .timeout(request.timeout())
            .POST(request.body())
            .build();
    HttpResponse<byte[]> reply;
    try {
      reply =
          client.send(
              http, head -> new StallTimeoutSubscriber<>(body(head, request), request.timeout()));
    } catch (IOException e) {

      if (!request.repeatable() && !HttpFailures.neverLeft(e)) {
        throw unknownOutcome("the connection broke");
      }
      throw new FailedTry(HttpFailures.describe(server, e, request.timeout()), Duration.ZERO);
    }
    int status = reply.statusCode();
    if (status == 200) {
      answered = true;
      return reply.body();
    }
    PipelineException refusal = HttpFailures.refusal(server, reply, answered);
    boolean passing = refusal instanceof StoreUnavailable || TRY_AGAIN.contains(status);
    if (!passing || !request.repeatable()) {
      throw refusal;
    }
    throw new FailedTry(
        new StoreUnavailable(String.valueOf(refusal.getMessage())), HttpFailures.retryAfter(reply));
  }

  private static HttpResponse.BodySubscriber<byte[]> body(
      HttpResponse.ResponseInfo head, CallRequest request) {
    if (head.statusCode() != 200 || request.sink().isEmpty()) {
      return HttpResponse.BodySubscribers.ofByteArray();
    }
    return HttpResponse.BodySubscribers.mapping(
        HttpResponse.BodySubscribers.ofFile(
            request.sink().get(), StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING),
        file -> new byte[0]);
  }

  /** With jitter, so that jobs which lost a server together do not come back together. */
  private Duration pause(int tries, FailedTry setback) {
    long longest = Math.min(25L << Math.min(tries / servers.count(), 10), LONGEST_PAUSE_MILLIS);
    return setback.pause.plusMillis(ThreadLocalRandom.current().nextLong(longest / 2, longest));
  }

  private PipelineException unknownOutcome(String cause) {
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot tell whether the store %s has carried that out: %s. See 'pipeline audit'."
            .formatted(servers, cause));
  }
}
