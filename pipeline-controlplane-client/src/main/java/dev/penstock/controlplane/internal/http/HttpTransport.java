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

/** Sends a request to one server after another, until one answers or time is up. Thread-safe. */
public final class HttpTransport {
  public static final Duration TIMEOUT = Duration.ofMinutes(1);
  public static final Duration RETRY_FOR = Duration.ofSeconds(30);

  private static final Duration CONNECT = Duration.ofSeconds(5);
  private static final long LONGEST_PAUSE_MILLIS = 2_000;
  private static final Set<Integer> TRY_AGAIN = Set.of(408, 429, 502, 503, 504);

  /**
   * One request.
   *
   * @param timeout how long a server may stay silent
   * @param retryFor how long after the first try a failed request is still sent again
   * @param repeatable false if the request may be sent again only when it never reached a server
   * @param download the file that takes a successful reply's body; if empty, the body is returned
   */
  record CallRequest(
      String path,
      String mediaType,
      HttpRequest.BodyPublisher body,
      Duration timeout,
      Duration retryFor,
      boolean repeatable,
      Optional<Path> download,
      String method) {
    /** Makes a POST request. */
    CallRequest(
        String path,
        String mediaType,
        HttpRequest.BodyPublisher body,
        Duration timeout,
        Duration retryFor,
        boolean repeatable,
        Optional<Path> download) {
      this(path, mediaType, body, timeout, retryFor, repeatable, download, "POST");
    }

    static CallRequest get(String path, Duration timeout, Duration retryFor) {
      HttpRequest.BodyPublisher none = HttpRequest.BodyPublishers.noBody();
      return new CallRequest(
          path, "application/json", none, timeout, retryFor, true, Optional.empty(), "GET");
    }
  }

  /** Why one try failed, and how long the server asked the client to wait before the next. */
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
  private final Duration retryFor;
  private final HttpClient client;
  private volatile boolean answered;
  private volatile boolean closed;

  public HttpTransport(
      ServerAddresses servers,
      String token,
      Optional<SSLContext> tls,
      Duration timeout,
      Duration retryFor) {
    if (!AccessToken.isSecret(token.strip())) {
      throw PipelineException.invalid(
          "Cannot open the store %s: that is no token of Penstock's. One is 47 characters long, and starts with pst_. Make one with 'pipeline tokens create'."
              .formatted(servers));
    }
    this.servers = servers;
    this.timeout = timeout;
    this.retryFor = retryFor;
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

  Duration retryFor() {
    return retryFor;
  }

  /**
   * Returns the reply's body. An interrupt is put off, since a stopping job still has to report.
   */
  byte[] send(CallRequest request) {
    if (closed) {
      throw PipelineException.invalid("Cannot use the store: it has been closed.");
    }
    long deadline = System.nanoTime() + request.retryFor().toNanos();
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
        } catch (FailedTry failed) {
          servers.leave(server);
          Duration pause = tries % servers.count() == 0 ? pause(tries, failed) : Duration.ZERO;
          boolean late = System.nanoTime() + pause.toNanos() - deadline > 0;
          // One timeout can use up all the time. Behind a load balancer, a second try may still
          // work.
          boolean enough = late && (tries > 1 || !failed.pause.isZero());
          if (tries >= servers.count()
              && (enough || !(failed.reason instanceof StoreUnavailable))) {
            throw failed.reason;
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
            .method(request.method(), request.body())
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
    boolean temporary = refusal instanceof StoreUnavailable || TRY_AGAIN.contains(status);
    if (!temporary || !request.repeatable()) {
      throw refusal;
    }
    throw new FailedTry(
        new StoreUnavailable(String.valueOf(refusal.getMessage())), HttpFailures.retryAfter(reply));
  }

  private static HttpResponse.BodySubscriber<byte[]> body(
      HttpResponse.ResponseInfo head, CallRequest request) {
    if (head.statusCode() != 200 || request.download().isEmpty()) {
      return HttpResponse.BodySubscribers.ofByteArray();
    }
    return HttpResponse.BodySubscribers.mapping(
        HttpResponse.BodySubscribers.ofFile(
            request.download().get(),
            StandardOpenOption.WRITE,
            StandardOpenOption.TRUNCATE_EXISTING),
        file -> new byte[0]);
  }

  /** The pause has jitter, so that jobs which lost a server together do not return together. */
  private Duration pause(int tries, FailedTry failed) {
    long longest = Math.min(25L << Math.min(tries / servers.count(), 10), LONGEST_PAUSE_MILLIS);
    return failed.pause.plusMillis(ThreadLocalRandom.current().nextLong(longest / 2, longest));
  }

  private PipelineException unknownOutcome(String cause) {
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot tell whether the store %s has carried that out: %s. See 'pipeline audit'."
            .formatted(servers, cause));
  }
}
