package dev.penstock.boundary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunEffects;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Sends {@code java.net.http} requests through a {@link Boundary}. The method decides the kind of
 * call: GET, HEAD, OPTIONS and TRACE are reads; PUT, DELETE and any request with an {@code
 * Idempotency-Key} are idempotent writes; the rest are writes.
 *
 * <p>A status outside 2xx is a {@link BoundaryFailure}, whose message has no query string, header
 * or body. Immutable and thread-safe: the methods that set an option return a copy.
 */
public final class HttpBoundary {
  private final Boundary boundary;
  private final HttpTry exchange;

  private HttpBoundary(Boundary boundary, HttpTry exchange) {
    this.boundary = boundary;
    this.exchange = exchange;
  }

  /** With a shared client that follows no redirects. */
  public static HttpBoundary of(Boundary boundary) {
    return of(boundary, SharedClient.CLIENT);
  }

  /** With the caller's client, which is never closed. */
  public static HttpBoundary of(Boundary boundary, HttpClient client) {
    return new HttpBoundary(
        boundary, new HttpTry(boundary.scope(), client, Duration.ofSeconds(60), Map.of()));
  }

  /**
   * The time for one try, body included, of a request that sets no timeout of its own; by default
   * 60 s, and never past the boundary's budget. It does not cover a body that the handler leaves as
   * a stream.
   */
  public HttpBoundary timeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw PipelineException.invalid(
          "Cannot set the timeout of %s: it must be positive.".formatted(boundary.name()));
    }
    return new HttpBoundary(boundary, exchange.withTimeout(timeout));
  }

  /** Returns responses with this status, such as 404, in place of failing. */
  public HttpBoundary accept(int status) {
    return with(status, Optional.empty());
  }

  /** Gives a status another class, such as THROTTLED for an API that throttles with 403. */
  public HttpBoundary classify(int status, FailureClass failureClass) {
    return with(status, Optional.of(failureClass));
  }

  /** Sends a request, and reads the body as text. */
  public HttpResponse<String> send(HttpRequest request) {
    return send(request, BodyHandlers.ofString());
  }

  /** The handler sees accepted responses only. The request's body must be able to be sent again. */
  public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler) {
    // The path may be made from the data, so lineage names only the server and the boundary.
    URI uri = request.uri();
    boundary.touch(
        kindOf(request),
        () ->
            new DatasetName(
                uri.getScheme()
                    + "://"
                    + uri.getHost()
                    + (uri.getPort() < 0 ? "" : ":" + uri.getPort()),
                boundary.name()));
    return boundary.call(
        kindOf(request), progress -> exchange.send(request, handler, progress), null);
  }

  /**
   * A copy of the request with an {@code Idempotency-Key}, for a server that honours one. The key
   * is the same on every attempt and retry of the run, and new after a reprocess.
   *
   * @param operation tells this request from the run's others, such as {@code "invoice-17"}
   * @throws PipelineException if the boundary is not in a run
   */
  public HttpRequest withIdempotencyKey(HttpRequest request, String operation) {
    RunEffects effects = boundary.scope().requireRun("derive an idempotency key").ledger();
    String ledger = effects.id();
    UUID key =
        UUID.nameUUIDFromBytes(
            String.join("\n", ledger, boundary.name(), operation).getBytes(UTF_8));
    return HttpRequest.newBuilder(request, (name, value) -> true)
        .setHeader(HttpTry.IDEMPOTENCY_KEY, key.toString())
        .build();
  }

  private HttpBoundary with(int status, Optional<FailureClass> meaning) {
    if (status < 200 || status > 599) {
      throw PipelineException.invalid(
          "Cannot use %s as a status of %s: it must be from 200 to 599."
              .formatted(status, boundary.name()));
    }
    return new HttpBoundary(boundary, exchange.withStatus(status, meaning));
  }

  private static BoundaryCall.CallKind kindOf(HttpRequest request) {
    return switch (request.method()) {
      case "GET", "HEAD", "OPTIONS", "TRACE" -> BoundaryCall.CallKind.READ;
      case "PUT", "DELETE" -> BoundaryCall.CallKind.IDEMPOTENT_WRITE;
      default ->
          HttpTry.hasIdempotencyKey(request)
              ? BoundaryCall.CallKind.IDEMPOTENT_WRITE
              : BoundaryCall.CallKind.WRITE;
    };
  }

  /** A client starts a thread, so it is made on first use. */
  private static final class SharedClient {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().connectTimeout(Duration.ofSeconds(10)).build();
  }
}
