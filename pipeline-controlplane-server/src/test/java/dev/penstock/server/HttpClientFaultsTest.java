package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.support.LineageBackend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The HTTP store, with a network that misbehaves between it and a real server. */
class HttpClientFaultsTest extends ServerTestBase {
  private InterceptingProxy front;
  private String secret;

  @BeforeEach
  void putAProxyInFront() throws IOException {
    front = closing(new InterceptingProxy(served.url()));
    secret = served.token("nightly", AccessToken.Role.ADMIN);
  }

  @Test
  void losingTheFirstReplyToEveryCallChangesNothing() {
    StoreCall.ALL.keySet().forEach(call -> front.once(call, InterceptingProxy.losingTheReply()));
    ControlPlane store = through().open();
    AtomicInteger executions = new AtomicInteger();

    RunResult result =
        run(
            store,
            pipeline("orders"),
            run -> {
              executions.incrementAndGet();
              writes("x").run(run);
            });

    assertThat(result.exitCode()).as("%s", result.summary()).isEqualTo(ExitCode.OK);
    assertThat(executions).hasValue(1);
    assertThat(front.seen())
        .filteredOn(call -> call.startsWith("workers."))
        .filteredOn(call -> !call.endsWith("renew"))
        .containsExactly("workers.launch", "workers.launch", "workers.decide", "workers.decide");
    assertThat(store.runs().list(9))
        .singleElement()
        .satisfies(run -> assertThat(run.attempts()).hasSize(1));
    assertThat(store.assets().history("gold.orders", 9)).hasSize(1);
    assertThat(audited("run.published"))
        .singleElement()
        .satisfies(
            entry ->
                assertThat(List.of(entry.actor(), entry.isActorVerified()))
                    .isEqualTo(List.of("nightly", true)));
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 429, 500, 502, 503, 504})
  void aCallThatIsTurnedAwayIsSentAgain(int status) {
    front.once("policies.current", InterceptingProxy.answering(status, "<html>busy</html>"));
    assertThat(through().open().policies().current().version()).isZero();
    assertThat(front.seen())
        .containsExactly("greeting.hello", "policies.current", "policies.current");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3600", "Fri, 31 Dec 2100 23:59:59 GMT"})
  void aServerThatAsksForMoreTimeThanThereIsIsLeftAlone(String retryAfter) {
    front.once("policies.current", InterceptingProxy.answering(429, "", "Retry-After", retryAfter));
    ControlPlane store = through().open();

    assertThatThrownBy(() -> store.policies().current())
        .isInstanceOf(StoreUnavailable.class)
        .hasMessageContaining("429");
    assertThat(front.seen()).containsOnlyOnce("policies.current");
  }

  @Test
  void aCallIsNotSentAgainBeforeItsRetryAfter() {
    List<Long> times = new CopyOnWriteArrayList<>();
    for (InterceptingProxy.Fate fate :
        List.of(
            InterceptingProxy.answering(503, "", "Retry-After", "1"),
            InterceptingProxy.editing(body -> body))) {
      front.once(
          "policies.current",
          (exchange, upstream) -> {
            times.add(System.nanoTime());
            fate.meet(exchange, upstream);
          });
    }
    through().open().policies().current();
    assertThat(Duration.ofNanos(times.get(1) - times.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aServerThatFallsSilentIsGivenUpBeforeItsHeadersOrAfter(boolean headers) {
    front.once(
        "policies.current",
        (exchange, upstream) -> {
          if (headers) {
            exchange.sendResponseHeaders(200, 1_000);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
          }
          new CountDownLatch(1).await();
        });
    assertThat(
            through()
                .timeout(Duration.ofSeconds(2))
                .budget(Duration.ofMillis(1))
                .open()
                .policies()
                .current()
                .version())
        .isZero();
  }

  @Test
  void aDeadServerOfSeveralIsPassedOverAndOneAloneIsNamed() {
    String dead = LineageBackend.down();
    for (int i = 0; i < 8; i++) {
      HttpControlPlane.builder(dead + ", " + served.url() + "/api/v1/", secret)
          .budget(Duration.ofMillis(1))
          .open();
    }
    assertThatThrownBy(
            () -> HttpControlPlane.builder(dead, secret).budget(Duration.ofMillis(1)).open())
        .isInstanceOf(StoreUnavailable.class)
        .hasMessage(
            "Cannot use the store "
                + dead
                + ": nothing takes connections there. Start 'pipeline serve', or check the URL.");
  }

  @Test
  void aTokenFollowsNoRedirectAndNoStrangersPageIsQuoted() throws IOException {
    InterceptingProxy elsewhere = closing(new InterceptingProxy(served.url()));
    front.once("greeting.hello", InterceptingProxy.answering(307, "", "Location", elsewhere.url()));
    front.once("greeting.hello", InterceptingProxy.answering(404, "You sent " + secret));
    front.once("greeting.hello", InterceptingProxy.answering(200, "<html>Welcome</html>"));

    for (String cause :
        List.of("a redirect", "not as a Penstock server would", "it is no Penstock server")) {
      assertThatThrownBy(() -> through().open())
          .hasMessageContaining(cause)
          .hasMessageNotContaining(secret);
    }
    assertThat(elsewhere.seen()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http://me:hunter2@127.0.0.1:1       | Put the token in PIPELINE_TOKEN
          http://127.0.0.1:1?token=hunter2    | Put the token in PIPELINE_TOKEN
          http://hunter2 x                    | malformed
          http://127.0.0.1:1,                 | malformed
          http://127.0.0.1:99999              | malformed
          """)
  void aWrongUrlIsRefusedAndNotShown(String url, String cause) {
    assertThatThrownBy(() -> HttpControlPlane.builder(url, secret).open())
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void whatIsNoTokenIsNeverSent() {
    assertThatThrownBy(() -> HttpControlPlane.builder(front.url(), "hunter2").open())
        .hasMessageContaining("that is no token")
        .hasMessageNotContaining("hunter2");
    assertThat(front.seen()).isEmpty();
    HttpControlPlane.builder(front.url(), " " + secret + "\r\n").open();
  }

  @Test
  void anotherEnvironmentIsRefusedAndOnlyAnAdminNamesTheFirst() {
    HttpControlPlane.builder(front.url(), served.token("job", AccessToken.Role.WORKER))
        .environment("dev")
        .open();
    through().environment("prod").open();
    assertThatThrownBy(() -> through().environment("dev").open())
        .hasMessageContaining("it serves the environment 'prod', not 'dev'");
  }

  @Test
  void aLongListComesInPagesAndAnEntryAddedMeanwhileDisturbsNone() {
    IntStream.range(0, ResultPage.MAX + 20)
        .forEach(i -> served.direct().consent().refused("run-" + i, "no"));
    front.once(
        "log.page",
        InterceptingProxy.editing(
            body -> {
              served.direct().consent().refused("late", "no");
              return body;
            }));
    List<AuditEntry> before = audited("refused");

    assertThat(through().open().audit().action("refused").list(10_000))
        .isEqualTo(before)
        .hasSize(ResultPage.MAX + 20);
    assertThat(front.seen()).containsExactly("greeting.hello", "log.page", "log.page");
  }

  @Test
  void whatALaterServerAddsIsPassedOver() {
    ControlPlane store = through().open();
    String runId =
        run(
                store,
                pipeline("orders"),
                run -> {
                  throw new JobFailure(FailureClass.BAD_DATA, "No.");
                })
            .run()
            .runId();
    front.once(
        "runs.find",
        InterceptingProxy.editing(
            body ->
                body.replace("\"MANUAL\"", "\"WHIM\"")
                    .replace("\"BAD_DATA\"", "\"SUNSPOTS\"")
                    .replace("\"status\":", "\"later\":{\"a\":[1,null]},\"status\":")));

    RunRecord run = store.runs().find(runId).orElseThrow();

    assertThat(run.context().reason()).isEqualTo(Reason.UNKNOWN);
    assertThat(run.failure().orElseThrow().failureClass()).isEqualTo(FailureClass.UNCLASSIFIED);
    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
  }

  @Test
  void anInterruptLosesNoCallAndIsKept() {
    ControlPlane store = through().open();
    Thread caller = Thread.currentThread();
    front.once(
        "policies.current",
        (exchange, upstream) -> {
          caller.interrupt();
          new CountDownLatch(1).await();
        });
    assertThat(store.policies().current().version()).isZero();
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void anImportIsNeverSentTwiceAndAnExportThatIsCutShortLeavesNoFile() {
    ControlPlane store = through().open();
    Path file = folder.resolve("store.jsonl");
    front.once(
        "maintenance.exportTo",
        InterceptingProxy.editing(body -> body.substring(0, body.length() / 2)));
    assertThatThrownBy(() -> store.maintenance().exportTo(file)).hasMessageContaining("cut short");
    assertThat(file).doesNotExist();

    store.maintenance().exportTo(file);
    front.once("maintenance.importFrom", InterceptingProxy.losingTheReply());
    assertThatThrownBy(() -> store.maintenance().importFrom(file))
        .hasMessageContaining("Cannot tell whether");
    assertThat(front.seen()).containsOnlyOnce("maintenance.importFrom");
    assertThat(file).content().doesNotContain(secret);
  }

  private HttpControlPlane.Builder through() {
    return HttpControlPlane.builder(front.url(), secret);
  }
}
