package dev.penstock.server.metrics;

import static dev.penstock.server.ServerWithWorker.pipeline;
import static dev.penstock.server.ServerWithWorker.writes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.ServerWithWorker;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The figures after real runs. The tests share a store, and each has pipelines of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MetricsTest {
  private static final Instant NOON = Instant.parse("2026-07-10T12:00:00Z");
  private static final Job FAILS =
      run -> {
        throw new JobFailure(FailureClass.BAD_DATA, "The supplier said no.");
      };

  private ServerWithWorker here;

  StoreFixture store(Path folder) {
    return new SqliteFixture(folder);
  }

  @BeforeAll
  void serve(@TempDir Path folder) {
    here = new ServerWithWorker(store(folder), folder);
  }

  @BeforeEach
  void startAtNoon() {
    setHour(0);
  }

  @AfterAll
  void stop() {
    here.close();
  }

  @Test
  void anAssetIsExpectedByItsScheduleAndByItsStrictestReader() {
    Definition.Builder nightly = pipeline("fresh-night", "night").cron("0 2 * * *");
    here.deploy(
        nightly,
        pipeline("fresh-lax", "lax", Input.of("night").freshnessRequired(Duration.ofHours(48))),
        pipeline(
            "fresh-strict",
            "strict",
            Input.of("night").freshnessRequired(Duration.ofHours(30)),
            Input.of("drop").snapshot().freshnessRequired(Duration.ofHours(1))));
    here.store.assets().record(Arrival.of("drop", "/drop"));
    here.store.assets().record(Arrival.of("unread", "/unread"));
    MetricsScrape before = scrape("fresh-*");
    assertThat(before.samples("asset_last_publication_timestamp_seconds"))
        .containsExactly("asset=drop " + hour(0));
    assertThat(before.samples("asset_scheduled_by_timestamp_seconds"))
        .containsExactly("asset=night,pipeline=fresh-night " + hour(38));

    setHour(15);
    here.run(nightly, 10, writes("1"));
    MetricsScrape after = scrape("fresh-*");
    assertThat(after.samples("asset_last_publication_timestamp_seconds"))
        .contains("asset=night,pipeline=fresh-night " + hour(15));
    assertThat(after.samples("asset_scheduled_by_timestamp_seconds"))
        .containsExactly("asset=night,pipeline=fresh-night " + hour(62));
    assertThat(after.samples("asset_required_by_timestamp_seconds"))
        .containsExactly("asset=drop " + hour(1), "asset=night,pipeline=fresh-night " + hour(45));

    here.store.assets().deprecate("night", "retired");
    assertThat(scrape("fresh-*").text()).doesNotContain("asset=\"night\"");
  }

  @Test
  void aFailureCountsUntilItIsLaunchedAgain() {
    Definition.Builder flaky = pipeline("flaky", "flakes");
    here.run(flaky, 1, writes("1"));
    setHour(1);
    here.run(flaky, 2, FAILS);
    here.run(flaky, 2, FAILS);
    setHour(2);
    here.run(flaky, 3, FAILS);
    MetricsScrape failing = scrape("flaky");
    assertThat(failing.samples("runs_failed")).containsExactly("pipeline=flaky 2");
    assertThat(failing.samples("last_failure_timestamp_seconds"))
        .containsExactly("pipeline=flaky " + hour(2));
    assertThat(failing.samples("last_success_timestamp_seconds"))
        .containsExactly("pipeline=flaky " + hour(0));

    here.run(flaky, 2, writes("2"));
    here.run(flaky, 3, writes("3"));
    MetricsScrape mended = scrape("flaky");
    assertThat(mended.samples("runs_failed")).containsExactly("pipeline=flaky 0");
    assertThat(mended.samples("last_failure_timestamp_seconds")).isEmpty();
    assertThat(mended.samples("last_success_timestamp_seconds"))
        .containsExactly("pipeline=flaky " + hour(2));
  }

  @Test
  void aBlockedRunCountsUntilItIsDecidedOrLaunchedAgain() {
    Definition.Builder gated =
        Definition.builder("gated", "data-team")
            .output(
                Output.of("checked").partitionKey("day").contractText(ServerWithWorker.CONTRACT));
    String first = here.run(gated, 1, writes("id\n1\n1\n")).run().runId();
    setHour(1);
    here.run(gated, 2, writes("id\n1\n1\n"));
    MetricsScrape blocked = scrape("gated");
    assertThat(blocked.samples("runs_blocked")).containsExactly("pipeline=gated 2");
    assertThat(blocked.samples("runs_failed")).containsExactly("pipeline=gated 0");
    assertThat(blocked.samples("last_success_timestamp_seconds")).isEmpty();
    assertThat(blocked.samples("approvals_pending"))
        .containsExactly("pipeline=gated,kind=publish 2");
    assertThat(blocked.samples("oldest_pending_approval_timestamp_seconds"))
        .containsExactly("pipeline=gated,kind=publish " + hour(0));

    try (ControlPlane steward = here.served.connect("data-steward")) {
      PipelineRuntime.builder(steward).home(here.home).build().reject(first, "wrong");
    }
    here.run(gated, 2, writes("id\n1\n"));
    assertThat(scrape("gated").samples("runs_blocked")).containsExactly("pipeline=gated 0");
    assertThat(scrape("gated").samples("approvals_pending"))
        .as("as approvals list has it, without that of a run which was launched again")
        .noneMatch(sample -> !sample.endsWith(" 0"));
  }

  @Test
  void aFiringWaitsForASchedulerAndThenForAWorker() {
    here.deploy(pipeline("idle", "idled").cron("0 13 * * *"));
    assertThat(scrape("idle").samples("scheduler_lag_seconds")).containsExactly("0");
    setHour(3);
    assertThat(scrape("idle").samples("scheduler_lag_seconds")).containsExactly("7200");

    here.served.direct().dispatch().openDue();
    here.run(pipeline("idle-reader", "never", Input.of("idled")), 1, writes("1"));
    MetricsScrape opened = scrape("idle*");
    assertThat(opened.samples("scheduler_lag_seconds")).containsExactly("0");
    assertThat(opened.samples("runs_unfinished"))
        .containsExactly("pipeline=idle,status=ready 1", "pipeline=idle-reader,status=waiting 1");
    assertThat(opened.samples("oldest_due_run_timestamp_seconds"))
        .containsExactly("pipeline=idle " + hour(3));

    here.runtime.runDue(Map.of("idle", writes("1")));
    assertThat(scrape("idle").samples("oldest_due_run_timestamp_seconds")).isEmpty();
  }

  @Test
  void aWorkerThatGoesSilentLeavesALeaseAndAnEffectInDoubt() {
    List<MetricsScrape> seen = new ArrayList<>();
    CallRelay deaf =
        (call, arguments) -> {
          if (call.name().equals("workers.renew")) {
            throw new StoreUnavailable("Cannot use the store: the connection was reset.");
          }
          return call.invoke(here.served.direct(), arguments);
        };
    Job mails =
        run ->
            Boundary.of("smtp")
                .in(run)
                .effect(
                    "mail",
                    () -> {
                      seen.add(scrape("silent"));
                      setHour(1);
                      seen.add(scrape("silent"));
                    });
    here.through(deaf, Map.of())
        .execute(
            RunRequest.builder(Definition.builder("silent", "data-team").build())
                .date(LocalDate.of(2026, 7, 1))
                .build(),
            mails);

    assertThat(seen)
        .map(each -> each.samples("runs_unfinished"))
        .containsOnly(List.of("pipeline=silent,status=running 1"));
    for (String metric : List.of("leases_expired", "effects_unknown")) {
      assertThat(seen)
          .map(each -> each.samples(metric))
          .containsExactly(List.of(), List.of("pipeline=silent 1"));
    }
  }

  @Test
  void aPublicationIsPendingUntilSomeoneFinishesIt() {
    CallRelay dying =
        (call, arguments) -> {
          Object reply = call.invoke(here.served.direct(), arguments);
          if (call.name().equals("workers.decide")) {
            throw new IllegalStateException("died");
          }
          return reply;
        };
    try (TableFixture warehouse = new TableFixture()) {
      RunRequest request =
          RunRequest.builder(
                  Definition.builder("loads", "data-team").output(warehouse.output("rows")).build())
              .date(LocalDate.of(2026, 7, 1))
              .build();
      Job job = run -> TableFixture.insert(run, "rows", List.of("2026-07-01,1,a"));
      assertThatThrownBy(() -> here.through(dying, warehouse.variables()).execute(request, job))
          .hasMessage("died");
      assertThat(scrape("loads").samples("publications_pending"))
          .containsExactly("pipeline=loads 1");

      here.through(dying, warehouse.variables()).execute(request, job);
      assertThat(scrape("loads").samples("publications_pending")).isEmpty();
    }
  }

  @Test
  void eventsWaitForTheirSubscriberAndATokenSeesOnlyItsOwn() {
    here.served.direct().outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    here.run(pipeline("told-a", "a"), 1, writes("1"));
    setHour(1);
    here.run(pipeline("told-b", "b"), 1, FAILS);

    assertThat(scrape("told-*").samples("subscriber_backlog_events"))
        .containsExactly("subscriber=openlineage 4");
    MetricsScrape one = scrape("told-b");
    assertThat(one.samples("subscriber_oldest_event_timestamp_seconds"))
        .containsExactly("subscriber=openlineage " + hour(1));
    assertThat(one.ofTheStore())
        .noneMatch(line -> line.matches(".*(asset=|pipeline=\"(?!told-b\")).*"));
    assertThat(scrape("none").samples("subscriber_backlog_events"))
        .containsExactly("subscriber=openlineage 0");
    assertThat(scrape().ofTheStore())
        .contains(
            "pipeline_runs_failed{pipeline=\"told-a\"} 0",
            "pipeline_runs_failed{pipeline=\"told-b\"} 1");
  }

  @Test
  void anotherServerHasTheSameFiguresAndItsOwnRequests() {
    here.run(pipeline("shared", "same"), 1, FAILS);
    String token = here.served.token("prometheus", AccessToken.Role.READER);
    ListenOptions anyPort = new ListenOptions(ListenOptions.LOOPBACK, 0, Optional.empty(), 1_000);
    try (StoreServer other =
        new StoreServer(here.served.direct(), here.served.settings(), anyPort)) {
      String url = other.url() + "/metrics";
      assertThat(ServerWithWorker.send(here.request(url, "wrong")).statusCode()).isEqualTo(401);
      MetricsScrape second =
          new MetricsScrape(ServerWithWorker.send(here.request(url, token)).body());

      assertThat(second.ofTheStore()).isEqualTo(MetricsScrape.of(here, token).ofTheStore());
      assertThat(second.samples("server_request_duration_seconds_count"))
          .containsExactly("method=GET,route=/metrics,code=401 1");
      assertThat(second.samples("server_requests_in_flight")).containsExactly("1");
    }
  }

  private MetricsScrape scrape(String... pipelines) {
    return MetricsScrape.of(
        here, here.served.token("prometheus", AccessToken.Role.READER, pipelines));
  }

  private void setHour(int afterNoon) {
    here.served.setTime(Instant.ofEpochSecond(hour(afterNoon)));
  }

  private static long hour(int afterNoon) {
    return NOON.plus(Duration.ofHours(afterNoon)).getEpochSecond();
  }
}
