package dev.penstock.boundary;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.penstock.boundary.internal.classify.HttpClassifier;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.FailureClassifier.Circumstances;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One try of an HTTP request.
 *
 * @param statuses the caller's own reading of statuses; empty for one that is accepted
 */
record HttpTry(
    BoundaryScope scope,
    HttpClient client,
    Duration timeout,
    Map<Integer, Optional<FailureClass>> statuses) {
  static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  /** Lets the client's own timer fire first, since only it knows whether it had connected. */
  private static final Duration GRACE = Duration.ofMillis(250);

  static boolean hasIdempotencyKey(HttpRequest request) {
    return request.headers().firstValue(IDEMPOTENCY_KEY).filter(key -> !key.isBlank()).isPresent();
  }

  HttpTry withTimeout(Duration time) {
    return new HttpTry(scope, client, time, statuses);
  }

  HttpTry withStatus(int status, Optional<FailureClass> meaning) {
    Map<Integer, Optional<FailureClass>> more = new HashMap<>(statuses);
    more.put(status, meaning);
    return new HttpTry(scope, client, timeout, Map.copyOf(more));
  }

  <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler, TryProgress progress)
      throws Exception {
    Duration limit = request.timeout().orElse(timeout);
    AtomicBoolean accepted = new AtomicBoolean();
    CompletableFuture<HttpResponse<T>> pending =
        client.sendAsync(
            HttpRequest.newBuilder(request, (name, value) -> true).timeout(limit).build(),
            head -> {
              accepted.set(accepts(head.statusCode()));
              return accepted.get() ? handler.apply(head) : BodySubscribers.replacing(null);
            });
    HttpResponse<T> response;
    try {
      // The client's timeout ends with the headers, and would wait for a stalled body for ever.
      response = pending.get(MILLISECONDS.convert(limit.plus(GRACE)), MILLISECONDS);
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("no whole response within " + SafeText.duration(limit));
    } catch (ExecutionException e) {
      if (accepted.get() || client.followRedirects() != HttpClient.Redirect.NEVER) {
        doubtIfCommitting(progress);
      }
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      pending.cancel(true);
    }
    if (accepts(response.statusCode())) {
      return response;
    }
    if (response.previousResponse().isPresent()) {
      doubtIfCommitting(progress);
    }
    throw refusal(request, response, progress);
  }

  /**
   * Makes a failure's outcome unknown if the request may have been carried out, as when a redirect
   * or the body handler failed afterwards.
   */
  private static void doubtIfCommitting(TryProgress progress) {
    if (progress.phase() == Phase.COMMIT) {
      progress.markPartlyStored();
    }
  }

  private boolean accepts(int status) {
    Optional<FailureClass> own = statuses.get(status);
    return own == null ? status / 100 == 2 : own.isEmpty();
  }

  private JobFailure refusal(HttpRequest request, HttpResponse<?> response, TryProgress progress) {
    int status = response.statusCode();
    Optional<Duration> retryAfter = RetryAfter.of(response.headers(), Instant.now());
    Circumstances circumstances = Circumstances.of(progress.phase(), scope.isStopped());
    String message =
        "%s %s was answered with %s.".formatted(request.method(), shown(request.uri()), status);
    if (status == 409
        && !statuses.containsKey(status)
        && hasIdempotencyKey(request)
        && (retryAfter.isPresent() || progress.followsUnknown() || scope.mayRepeatAnAttempt())) {
      return new JobFailure(
          FailureClass.OUTCOME_UNKNOWN,
          message
              + " An earlier request with its "
              + IDEMPOTENCY_KEY
              + " may still be in progress.",
          retryAfter.map(pause -> JobFailure.throttled("Retry-After", pause)).orElse(null));
    }
    FailureClass found =
        statuses
            .getOrDefault(status, Optional.empty())
            .orElse(HttpClassifier.ofStatus(status, retryAfter.isPresent(), circumstances));
    return found.isRetryable() && retryAfter.isPresent()
        ? JobFailure.throttled(message, retryAfter.get())
        : new JobFailure(found, message);
  }

  private String shown(URI uri) {
    boolean sensitive = scope.classification().compareTo(Classification.CONFIDENTIAL) >= 0;
    return uri.getScheme()
        + "://"
        + uri.getHost()
        + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
        + (sensitive ? "" : uri.getRawPath().replaceFirst(";.*", ""));
  }
}
