package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.background.BackgroundTasks;
import dev.penstock.server.internal.background.TakeoverGracePeriod;
import dev.penstock.support.LineageBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What servers do unasked, two at a time. */
class BackgroundTasksTest extends ServerTestBase {
  private static final Instant NOON = Instant.parse("2026-07-10T12:00:00Z");

  @BeforeEach
  void stopTheClock() {
    served.setTime(NOON);
  }

  @Test
  void aMissedDeadlineIsSentOnce() {
    served
        .direct()
        .deployments()
        .deploy(List.of(pipeline("orders").deadline(Duration.ofHours(1)).notify("oncall").build()));
    served.setTime(NOON.plus(Duration.ofDays(1)));
    try (LineageBackend hook = new LineageBackend()) {
      start(Map.of("PIPELINE_CHANNEL_ONCALL", hook.url()), TakeoverGracePeriod.GRACE);

      await(
          "it is sent",
          () ->
              served.direct().alerts().list(5).stream()
                  .anyMatch(alert -> alert.endedAt().isPresent()));

      assertThat(hook.accepted())
          .singleElement()
          .asString()
          .contains("orders 2026-07-10: not published in time");
    }
  }

  @Test
  void eachFiringAndTriggerIsOneRunAndNoneIsLaunched() {
    RuntimeStore store = served.direct();
    Definition feed = pipeline("feed").input(Input.of("raw.feed")).cron("0 2 * * *").build();
    store.deployments().deploy(List.of(pipeline("orders").cron("0 2 * * *").build(), feed));
    start(Map.of(), TakeoverGracePeriod.GRACE);

    served.setTime(NOON.plus(Duration.ofDays(3)));
    await("the firings are runs", () -> store.runs().list(99).size() >= 6);

    assertThat(store.runs().list("orders", 99))
        .hasSize(3)
        .allMatch(
            run ->
                run.status() == RunStatus.READY
                    && run.attempts().isEmpty()
                    && run.requestedBy().equals("server"));
    DispatchStore.RunQueue feeds =
        new DispatchStore.RunQueue(Optional.empty(), Set.of("feed"), true);
    assertThat(store.dispatch().offer(feeds, Set.of()).order()).isEmpty();
    assertThat(store.runs().list("feed", 99))
        .hasSize(3)
        .allMatch(run -> run.status() == RunStatus.WAITING);
    store.assets().record(Arrival.of("raw.feed", "/feed"));
    await(
        "they have woken",
        () ->
            store.runs().list("feed", 99).stream()
                .allMatch(run -> run.status() == RunStatus.READY));
  }

  @Test
  void aLeaseThatRanOutIsEndedOrTakenOverOnlyOnceItsWorkerHasHadTimeToBeHeard() {
    RuntimeStore store = served.direct();
    Definition.Builder quiet = Definition.builder("silent", "data-team");
    Definition silent = quiet.build();
    store.deployments().deploy(List.of(silent, pipeline("orders").cron("0 2 * * *").build()));
    String runId =
        served.direct().runs().request("silent", UniqueIds.next(), ask(silent, DAY)).runId();
    store.backfills().open(BackfillRequest.builder(silent, DAY, DAY).build());
    LaunchCommand launch =
        new LaunchCommand(
            UniqueIds.next(),
            UniqueIds.next(),
            ((LoadedDefinition) silent).spec(),
            ((LoadedDefinition) silent).folder().toString(),
            ask(silent, DAY),
            List.of(),
            served.settings().worker(),
            LaunchOrigin.NONE);
    assertThat(store.workers().launch(launch).claimed()).isTrue();
    RuntimeStore justBack = start(Map.of(), Duration.ofHours(1));

    for (int days = 1; days <= 3; days++) {
      int firings = days;
      served.setTime(NOON.plus(Duration.ofDays(days)));
      await("another round has passed", () -> store.runs().list("orders", 9).size() == firings);
    }
    assertThat(
            justBack
                .dispatch()
                .offer(
                    new DispatchStore.RunQueue(Optional.empty(), Set.of("silent"), true), Set.of())
                .order())
        .isEmpty();
    assertThat(run(justBack, quiet, run -> {}).exitCode()).isEqualTo(ExitCode.BUSY);
    assertThat(store.runs().find(runId).orElseThrow().status()).isEqualTo(RunStatus.RUNNING);

    start(Map.of(), Duration.ZERO);
    await("it is lost", () -> !audited("run.attempt_lost").isEmpty());
    assertThat(audited("run.attempt_lost"))
        .singleElement()
        .extracting(AuditEntry::subject)
        .isEqualTo(runId);
  }

  @Test
  void whatWasApprovedFromAfarIsShownToReaders() throws IOException {
    String runId = run(served.direct(), checked("orders"), writes("id\n1\n1\n")).run().runId();
    client("steward", AccessToken.Role.APPROVER).consent().approve(runId, "seen", false);
    Path link = folder.resolve("home/assets/gold.orders/current/" + PARTITION);
    assertThat(link).doesNotExist();

    start(Map.of(), TakeoverGracePeriod.GRACE);

    await("it is linked", () -> Files.exists(link));
    assertThat(link.resolve("data.csv")).hasContent("id\n1\n1\n");
  }

  @Test
  void aFolderThatThisMachineLacksIsNotMade() throws IOException {
    String runId = run(served.direct(), checked("orders"), writes("id\n1\n1\n")).run().runId();
    String other = run(served.direct(), checked("stock"), writes("id\n1\n1\n")).run().runId();
    Path location = folder.resolve("home/assets/gold.orders");
    Files.move(location, folder.resolve("on-another-machine"));
    Stream.of(runId, other)
        .forEach(
            id ->
                client("steward", AccessToken.Role.APPROVER).consent().approve(id, "seen", false));

    start(Map.of(), TakeoverGracePeriod.GRACE);

    await(
        "the other is linked",
        () -> Files.exists(folder.resolve("home/assets/gold.stock/current/" + PARTITION)));
    assertThat(location).doesNotExist();
  }

  @Test
  void lineageOfJobsThatKnowNoBackendIsDeliveredOnceAndInOrderWhenItIsBack() {
    LineageBackend backend = closing(new LineageBackend());
    backend.answer(body -> 503);
    start(Map.of("OPENLINEAGE_URL", backend.url()), TakeoverGracePeriod.GRACE);
    run(client("fleet", AccessToken.Role.WORKER), pipeline("orders"), writes("x"));
    await("it has been tried", () -> !backend.posts().isEmpty());

    backend.answer(body -> 201);

    await(
        "nothing is queued",
        () -> served.direct().outbox().backlog(LineageProvider.QUEUE).events() == 0);
    assertThat(backend.accepted())
        .extracting(event -> event.replaceFirst("(?s).*\"eventType\":\"(\\w+)\".*", "$1"))
        .containsExactly("START", "COMPLETE");
  }

  /** Returns the store as the second serves it. */
  private JdbcStore start(Map<String, String> variables, Duration grace) {
    Map<String, String> all = new HashMap<>(served.settings().environment());
    all.putAll(variables);
    JdbcStore store = null;
    for (int server = 0; server < 2; server++) {
      TakeoverGracePeriod gracePeriod = new TakeoverGracePeriod(grace);
      store = gracePeriod.over(served.direct());
      closing(new BackgroundTasks(store, WorkerSettings.fromEnvironment(all), gracePeriod));
    }
    return store;
  }
}
