package dev.penstock.boundary;

import static dev.penstock.boundary.Launcher.failure;
import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunResult;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EffectTest {
  @TempDir Path home;
  @AutoClose Launcher launcher;
  private final Boundary boundary = new FakeTicker().boundary("mailer").build();
  private final AtomicInteger sent = new AtomicInteger();

  @BeforeEach
  void openStore() {
    launcher = new Launcher(home);
  }

  @Test
  void anEffectThatLandedIsSkippedByTheNextAttempt() {
    launcher.launch(
        run -> {
          boundary.in(run).effect("mail", sent::incrementAndGet);
          throw new JobFailure(TRANSIENT, "Later.");
        });
    launcher.succeed(
        run -> assertThat(boundary.in(run).effect("mail", sent::incrementAndGet)).isFalse());

    assertThat(sent).hasValue(1);
  }

  @Test
  void anEffectThatWasRefusedIsCarriedOutByTheNextRun() {
    launcher.launch(run -> boundary.in(run).effect("mail", Script.of(AUTH)::call));
    launcher.succeed(
        run -> assertThat(boundary.in(run).effect("mail", sent::incrementAndGet)).isTrue());

    assertThat(sent).hasValue(1);
  }

  @Test
  void anUnknownEffectFailsEveryRunAndNamesTheWayOut() {
    RunResult first = loseReply();
    RunResult second =
        launcher.launch(run -> boundary.in(run).effect("mail", sent::incrementAndGet));

    for (RunResult result : List.of(first, second)) {
      assertThat(failure(result).failureClass()).isEqualTo(OUTCOME_UNKNOWN);
      assertThat(failure(result).message())
          .endsWith(
              "pipeline effects settle %s mail --landed|--not-landed --reason TEXT"
                  .formatted(result.run().context().runId()));
    }
    assertThat(sent).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProbeSettlesAnUnknownEffectForGood(boolean landed) {
    loseReply();
    launcher.launch(
        run -> {
          boundary.in(run).effect("mail", sent::incrementAndGet, () -> landed);
          throw new JobFailure(TRANSIENT, "Later.");
        });
    launcher.succeed(run -> boundary.in(run).effect("mail", sent::incrementAndGet));

    assertThat(sent).hasValue(landed ? 0 : 1);
  }

  @Test
  void aConflictAfterAnUnknownEffectIsPutToTheProbe() {
    loseReply();
    Script late = Script.of(CONFLICT);

    launcher.succeed(run -> boundary.in(run).effect("mail", late::call, () -> late.calls() > 0));

    assertThat(late.calls()).isOne();
  }

  @Test
  void aProbeThatFailsOrAnErrorLeavesTheEffectUnknown() {
    launcher.launch(
        run ->
            boundary
                .in(run)
                .effect(
                    "mail",
                    () -> {
                      throw new LinkageError();
                    }));
    Script probe = Script.of(AUTH);
    RunResult probed =
        launcher.launch(
            run ->
                boundary
                    .in(run)
                    .effect("mail", sent::incrementAndGet, () -> probe.call().isEmpty()));
    launcher.launch(run -> boundary.in(run).effect("mail", sent::incrementAndGet));

    assertThat(failure(probed).failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure(probed).message()).contains("The probe failed.");
    assertThat(sent).hasValue(0);
  }

  @Test
  void a409InALaterAttemptMeansThatTheEarlierRequestIsStillInProgress() throws IOException {
    try (Api api = new Api().answer(502).answer(502).answer(502).answer(502).answer(409)) {
      Job charge =
          run -> {
            HttpBoundary http = HttpBoundary.of(boundary.in(run));
            http.send(http.withIdempotencyKey(api.request("POST"), "invoice-17"));
          };
      launcher.launch(charge);
      launcher.succeed(charge);

      assertThat(api.hits).hasSize(6);
    }
  }

  @Test
  void anIdempotencyKeyLastsOverTriesAndAttemptsUntilAReprocess() throws IOException {
    try (Api api = new Api()) {
      Job charge =
          run -> {
            HttpBoundary http = HttpBoundary.of(boundary.in(run));
            http.send(http.withIdempotencyKey(api.request("POST"), "invoice-17"));
          };
      api.proxy.dropReplyTo("POST");
      launcher.launch(
          run -> {
            charge.run(run);
            throw new JobFailure(TRANSIENT, "Later.");
          });
      launcher.succeed(charge);
      launcher.launch(launcher.request().reprocess("new prices"), charge);

      List<String> keys = api.hits.stream().map(hit -> hit.getFirst("Idempotency-Key")).toList();
      assertThat(keys).hasSize(4).doesNotContainNull();
      assertThat(keys.subList(0, 3)).containsOnly(keys.get(0)).doesNotContain(keys.get(3));
    }
  }

  @Test
  void aWriteIsNotRepeatedWhenAReadAfterItInTheSameEffectFails() {
    Job job =
        run ->
            boundary
                .in(run)
                .effect(
                    "pay",
                    () -> {
                      boundary.in(run).write(sent::incrementAndGet);
                      throw new JobFailure(TRANSIENT, "The status page is down.");
                    });

    assertThat(failure(launcher.launch(job)).failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    launcher.launch(job);
    assertThat(sent).hasValue(1);
  }

  private RunResult loseReply() {
    return launcher.launch(
        run -> boundary.in(run).effect("mail", new Script(new SocketException())::call));
  }
}
