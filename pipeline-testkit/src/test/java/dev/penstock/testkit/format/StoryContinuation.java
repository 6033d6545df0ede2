package dev.penstock.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes up what the {@link DumpedStory} left unfinished, and does new work on top of it. */
final class StoryContinuation {
  private static final String NEW = "id,note\n2,new\n";

  private final StoryEnvironment stage;
  private final RuntimeStore store;
  private final PipelineRuntime runtime;

  StoryContinuation(StoryEnvironment stage) {
    this.stage = stage;
    store = stage.store();
    runtime = stage.runtime();
  }

  void all() {
    ranksAndSealsAreKept();
    queuedEventsAreHandedOut();
    whatIsDoneIsNotRunAgain();
    unfinishedRunsAreClaimed();
    newRunsPublish();
    theBlockedRunIsDecided();
    theBackfillAndTheTriggersGoOn();
    theCursorIsHandedOn();
    credentialsStillHold();
  }

  void aPrunedKeyIsStillDone() {
    assertThat(runtime.execute(stage.request("notice", 1).build(), run -> {}))
        .extracting(RunResult::exitCode, RunResult::wasExecuted)
        .containsExactly(ExitCode.OK, false);
  }

  private void ranksAndSealsAreKept() {
    RunRecord first = stage.run("orders", 1);
    Materialization version = first.outputs().get(0);
    assertThat(store.upkeep().pointer(AssetSlot.of(version)).orElseThrow().marker().reach())
        .contains(ChronoUnit.MICROS.between(Instant.EPOCH, first.context().interval().end()));
    assertThat(version)
        .extracting(Materialization::fileCount, Materialization::sizeBytes)
        .containsExactly(1L, 12L);
  }

  private void queuedEventsAreHandedOut() {
    assertThat(store.outbox().take(DumpedStory.SUBSCRIBER, 10, Duration.ofMinutes(1)))
        .extracting(RunEvent::type, event -> event.run().context().date().getDayOfMonth())
        .containsExactlyInAnyOrder(
            tuple(RunEvent.Type.BLOCKED, 3),
            tuple(RunEvent.Type.BLOCKED, 4),
            tuple(RunEvent.Type.BLOCKED, 5));
  }

  private void whatIsDoneIsNotRunAgain() {
    String runId = stage.run("orders", 1).runId();
    assertThat(orders(1))
        .extracting(RunResult::exitCode, RunResult::wasExecuted, result -> result.run().runId())
        .containsExactly(ExitCode.OK, false, runId);
  }

  private void unfinishedRunsAreClaimed() {
    String ready = stage.run("orders", 7).runId();
    assertThat(orders(7).run())
        .extracting(RunRecord::runId, run -> run.context().attempt(), RunRecord::publication)
        .containsExactly(ready, 2, Publication.PUBLISHED);
    assertThat(runtime.execute(stage.request("priced", 1).build(), run -> {}).run().attempts())
        .extracting(Attempt::outcome)
        .containsExactly(Attempt.Outcome.LOST, Attempt.Outcome.SUCCEEDED);
  }

  /** The invalidated day is corrected, over the link and the marker that the dump has. */
  private void newRunsPublish() {
    String invalid = stage.run("orders", 2).outputs().get(0).version();
    assertThat(orders(2).run().outputs())
        .extracting(Materialization::isCurrent, Materialization::supersedes)
        .containsExactly(tuple(true, Optional.of(invalid)));
    assertThat(orders(9).exitCode()).isEqualTo(ExitCode.OK);
    Path current = stage.home().resolve("assets/gold.orders/current");
    assertThat(current.resolve(StoryEnvironment.day(1) + "/data.csv")).hasContent(DumpedStory.GOOD);
    assertThat(current.resolve(StoryEnvironment.day(2) + "/data.csv")).hasContent(NEW);
    assertThat(current.resolve(StoryEnvironment.day(9) + "/data.csv")).hasContent(NEW);
  }

  private void theBlockedRunIsDecided() {
    runtime.reject(stage.run("orders", 4).runId(), "still wrong");
    assertThat(stage.run("orders", 4).publication()).isEqualTo(Publication.REJECTED);
    assertThat(store.approvals().pending(5)).isEmpty();
  }

  private void theBackfillAndTheTriggersGoOn() {
    assertThat(
            runtime.backfill(store.backfills().list(1).get(0).id(), StoryEnvironment.writes(NEW)))
        .extracting(Backfill::status, done -> done.count(Backfill.Standing.PUBLISHED))
        .containsExactly(Backfill.Status.COMPLETE, 3);
    assertThat(runtime.runDue(Map.of("totals", StoryEnvironment.writes("total\n1\n"))))
        .as("runs, one of them for a publication that only the dump has")
        .allMatch(result -> result.exitCode() == ExitCode.OK)
        .anyMatch(result -> result.run().context().date().equals(StoryEnvironment.day(1).date()));
  }

  private void theCursorIsHandedOn() {
    store
        .upkeep()
        .abandon(stage.run("feed", 3).runId(), StoredFailure.of(FailureClass.BAD_DATA, "Refused."));
    assertThat(stage.claim(stage.request("feed", 4).build()).state())
        .isEqualTo(Map.of("cursor", "page-7"));
  }

  private void credentialsStillHold() {
    CallerCredentials credentials = new CallerCredentials(((JdbcStore) store).database());
    assertThat(
            List.of(
                credentials.token(DumpedStory.TOKEN_DIGEST),
                credentials.session(DumpedStory.SESSION_DIGEST)))
        .map(Optional::orElseThrow)
        .extracting(AccessToken::name, AccessToken::role, token -> token.scope().pipelines())
        .containsOnly(tuple("ci", AccessToken.Role.WORKER, List.of("ord*")));
  }

  private RunResult orders(int day) {
    return runtime.execute(stage.request("orders", day).build(), StoryEnvironment.writes(NEW));
  }
}
