package dev.penstock.boundary;

import static dev.penstock.boundary.Script.failureOf;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.FailureClass;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpBoundaryTest {
  @AutoClose final Api api = new Api();
  private final FakeTicker ticker = new FakeTicker();
  private final Boundary boundary = ticker.boundary("billing").build();
  private final HttpBoundary http = HttpBoundary.of(boundary);

  @Test
  void aPostThatIsAppliedAndThenStallsIsSentOnce() throws InterruptedException {
    http.send(api.request("GET"));
    CountDownLatch applied = new CountDownLatch(1);
    api.answer(exchange -> applied.countDown());

    BoundaryFailure failure =
        failureOf(() -> http.timeout(Duration.ofMillis(500)).send(api.request("POST")));

    applied.await();
    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure.tries()).isOne();
    assertThat(api.hits).hasSize(2);
  }

  @Test
  void a409ToARepeatedKeyIsTriedAgainUnchangedAfterThePauseThatItAsksFor() {
    api.answer(502).answer(409).answer(409, "Retry-After", "40");

    assertThat(http.send(keyed()).body()).isEqualTo("done");
    assertThat(api.hits)
        .extracting(headers -> headers.getFirst("Idempotency-Key"))
        .containsExactly("k1", "k1", "k1", "k1");
    assertThat(ticker.pauses).last().isEqualTo(Duration.ofSeconds(40));
  }

  @Test
  void aRequestThatStaysInProgressMayBeRepeatedByTheNextAttempt() {
    api.answer(409, "Retry-After", "1").answer(409).answer(409).answer(409);

    BoundaryFailure failure = failureOf(() -> http.send(keyed()));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure.isRetryable()).isTrue();
    assertThat(failure)
        .hasMessageContainingAll("after 4 tries", "may still be in progress", "safe to repeat");
  }

  @Test
  void a409ToAKeyThatIsSentForTheFirstTimeIsAConflict() {
    api.answer(429).answer(409);

    assertThat(failureOf(() -> http.send(keyed())).failureClass()).isEqualTo(FailureClass.CONFLICT);
    assertThat(api.hits).hasSize(2);
  }

  private HttpRequest keyed() {
    return HttpRequest.newBuilder(api.request("POST"), (name, value) -> true)
        .header("Idempotency-Key", "k1")
        .build();
  }

  @Test
  void theTimeoutCoversAStalledBody() {
    api.answer(
        exchange -> {
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write('x');
          exchange.getResponseBody().flush();
        });
    HttpBoundary once = HttpBoundary.of(Boundary.builder("billing").maxTries(1).build());

    BoundaryFailure failure =
        failureOf(() -> once.timeout(Duration.ofMillis(300)).send(api.request("GET")));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
    assertThat(failure.original()).containsInstanceOf(HttpTimeoutException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET", "PUT", "DELETE"})
  void anIdempotentMethodIsRepeated(String method) {
    api.answer(502);
    api.proxy.dropRequest(method);

    assertThat(http.send(api.request(method)).body()).isEqualTo("done");
    assertThat(api.hits).hasSize(2);
  }

  @Test
  void aPostWhoseReplyIsLostIsSentOnce() {
    api.proxy.dropReplyTo("POST");

    assertThat(failureOf(() -> http.send(api.request("POST"))).failureClass())
        .isEqualTo(OUTCOME_UNKNOWN);
    assertThat(api.hits).hasSize(1);
  }

  @Test
  void aPutThatIsNeverAnsweredIsUnknownButSafeToRunAgain() {
    api.answer(504).answer(504).answer(504).answer(504);

    BoundaryFailure failure = failureOf(() -> http.send(api.request("PUT")));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure.isRetryable()).isTrue();
  }

  @Test
  void aPostWhoseAnswerCannotBeSavedIsNotTakenForRefused(@TempDir Path folder) {
    BodyHandler<Path> nowhere = BodyHandlers.ofFile(folder.resolve("missing/answer"));

    assertThat(failureOf(() -> http.send(api.request("POST"), nowhere)).failureClass())
        .isEqualTo(OUTCOME_UNKNOWN);
    assertThat(api.hits).hasSize(1);
  }

  @Test
  void retryAfterIsKept() {
    api.answer(429, "Retry-After", "70");

    assertThat(http.send(api.request("POST")).statusCode()).isEqualTo(200);
    assertThat(ticker.pauses).containsExactly(Duration.ofSeconds(70));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      7 | PT7S
      Fri, 03 Jul 2026 10:00:30 GMT | PT30S
      Fri, 03 Jul 2026 09:00:00 GMT | PT0S
      99999999999999999999999 | PT2147483647S
      -1 |
      soon |
      """)
  void retryAfterIsSecondsOrADate(String value, Duration expected) {
    HttpHeaders headers = HttpHeaders.of(Map.of("Retry-After", List.of(value)), (k, v) -> true);

    assertThat(RetryAfter.of(headers, Instant.parse("2026-07-03T10:00:00Z")))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void aStatusCanBeAcceptedOrGivenAnotherClass() {
    api.answer(403).answer(404);

    assertThat(http.classify(403, THROTTLED).accept(404).send(api.request("GET")).statusCode())
        .isEqualTo(404);
    assertThatThrownBy(() -> http.accept(4040)).hasMessageContaining("from 200 to 599");
  }

  @Test
  void aRefusalShowsNoQueryAndReachesNoHandler(@TempDir Path folder) {
    api.answer(422);

    assertThat(
            failureOf(
                () -> http.send(api.request("POST"), BodyHandlers.ofFile(folder.resolve("body")))))
        .hasMessage("Cannot write to billing: POST %s/orders was answered with 422.", api.origin());
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aPostIsNotRepeatedForAFailureOfItsRedirect() {
    api.answer(303, "Location", "/receipt").answer(429);
    HttpClient following =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();

    assertThat(
            failureOf(() -> HttpBoundary.of(boundary, following).send(api.request("POST")))
                .failureClass())
        .isEqualTo(OUTCOME_UNKNOWN);
    assertThat(api.hits).hasSize(2);
  }
}
