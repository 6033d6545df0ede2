package dev.penstock.testkit.format;

import dev.penstock.boundary.Boundary;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent;
import dev.penstock.controlplane.internal.jdbc.openlineage.JdbcForeignJobs;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What happened to the store that is dumped. Only add to it, since {@link StoreFormatTest} reads
 * the dumps of all formats alike.
 */
final class DumpedStory {
  static final Instant NOON = Instant.parse("2026-07-10T12:00:00Z");
  static final Instant LONG_AGO = NOON.minus(Duration.ofDays(30));
  static final String SUBSCRIBER = "archive";
  static final String TOKEN_DIGEST = UniqueIds.digest("no token has this form");
  static final String SESSION_DIGEST = UniqueIds.digest("no session has this form");
  static final String POLICY = "backfill: {max_days: 3}\n";
  static final String CAPACITY =
      "pools: {warehouse: 0}\nprices: {currency: USD, figures: {credits: 2}}\n";
  static final String GOOD = "id,note\n1,a\n";
  private static final String REPEATED = "id,note\n1,a\n1,b\n";

  private static final Map<String, String> FILES =
      Map.of(
          "orders.yaml",
          """
          pipeline: orders
          owner: sales-data
          version: 1.2.0
          inputs: [{asset: crm.orders, external: true, location: 's3://crm/orders'}]
          outputs: [{asset: gold.orders, partition_key: day, contract: orders.odcs.yaml}]
          schedule: {expression: '0 2 * * *', timezone: Asia/Singapore}
          dead_letters: {max_rejected: 5}
          """,
          "orders.odcs.yaml",
          """
          apiVersion: v3.1.0
          kind: DataContract
          id: orders
          version: 1.0.0
          status: active
          schema: [{name: orders, properties: [{name: id, primaryKey: true}]}]
          """,
          "totals.yaml",
          """
          pipeline: totals
          owner: finance-data
          inputs: [{asset: gold.orders, partitions: {last: 4, missing: skip}}]
          outputs: [{asset: gold.totals, partition_key: day}]
          schedule: {type: asset, timezone: Asia/Singapore}
          """,
          "priced.yaml",
          """
          pipeline: priced
          owner: finance-data
          inputs: [{asset: rates}]
          """,
          "feed.yaml",
          """
          pipeline: feed
          owner: sales-data
          outputs: [{asset: silver.feed, sink: iceberg, table: lake.silver.feed, mode: append}]
          """);

  private final StoryEnvironment stage;
  private final JdbcStore store;
  private final PipelineRuntime lead;

  /** The lead is another actor on the same store. */
  DumpedStory(StoryEnvironment stage, ControlPlane lead) {
    this.stage = stage;
    store = (JdbcStore) stage.store();
    this.lead = new StoryEnvironment(stage.root(), RuntimeStore.of(lead)).runtime();
  }

  /**
   * What happened {@link #LONG_AGO}, of which format 1 kept nothing. The run has been pruned since.
   */
  static void begin(StoryEnvironment stage) throws IOException {
    Files.writeString(stage.root().resolve("notice.yaml"), "pipeline: notice\nowner: sales-data\n");
    stage.runtime().execute(stage.request("notice", 1).build(), run -> run.usage("credits", 1.5));
    Files.writeString(
        stage.root().resolve("watched.yaml"),
        """
        pipeline: watched
        owner: sales-data
        inputs: [{asset: quotes, freshness_required: 1d}]
        schedule: {grain: month, deadline: 2h}
        notify: [{channel: oncall, when: [deadline, stale, recovered]}]
        """);
    stage.store().deployments().deploy(List.of(stage.definition("watched")));
  }

  void tell() throws IOException {
    store.maintenance().prune(Duration.ofDays(7));
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(stage.root().resolve(file.getKey()), file.getValue());
    }
    govern();
    publish();
    goWrong();
    backfill();
    increment();
    lookAfterAssets();
    hearFromOthers();
    alert();
    stream();
    holdBack();
  }

  /**
   * Leaves a stream with a confirmed step that a batch run has pinned, and a step that is only
   * decided.
   */
  private void stream() throws IOException {
    Files.writeString(
        stage.root().resolve("cases.yaml"), "owner: case-data\n" + ScriptedStream.YAML);
    Files.writeString(
        stage.root().resolve("case-report.yaml"),
        "pipeline: case-report\nowner: case-data\ninputs: [{asset: silver.cases}]\n");
    ScriptedStream stream = ScriptedStream.started(store, stage.definition("cases"));
    stream.commit(stream.next(NOON, Instant.parse("2026-07-01T08:00:00Z")));
    stream.decide(stream.next(NOON, NOON));
    stage.runtime().execute(stage.request("case-report", 1).build(), run -> {});
  }

  /** Leaves a paused pipeline, with a run that waits for a pool that has no places. */
  private void holdBack() throws IOException {
    store.policies().apply(POLICY + CAPACITY, "a closed warehouse");
    Files.writeString(
        stage.root().resolve("pooled.yaml"),
        "pipeline: pooled\nowner: sales-data\nruntime_config: {pool: warehouse}\n");
    stage.runtime().execute(stage.request("pooled", 1).build(), run -> {});
    store.pauses().pause("pooled", "upkeep");
  }

  /**
   * Leaves a missed deadline that its channel has refused once, and a stale input that was sent.
   */
  private void alert() {
    AlertStore alerts = store.alerts();
    alerts.notice(false);
    alerts.sent(alerts.take("oncall", Set.of(), 0, false).orElseThrow().id());
    alerts.failed(
        alerts.take("oncall", Set.of(), 0, false).orElseThrow().id(), "it refused the connection");
  }

  private void govern() {
    store.policies().apply(POLICY, "short backfills");
    store.deployments().deploy(List.of(stage.definition("orders"), stage.definition("totals")));
    store
        .tokens()
        .create("ci", AccessToken.Role.WORKER, new TokenScope(List.of("ord*")), TOKEN_DIGEST);
    new CallerCredentials(store.database()).signIn(TOKEN_DIGEST, SESSION_DIGEST);
    store.outbox().subscribe(SUBSCRIBER, Set.of(RunEvent.Type.BLOCKED, RunEvent.Type.REJECTED));
  }

  private void publish() {
    orders(
        1,
        run -> {
          run.records().read(2);
          run.records().reject("line 3", "no id", ",b");
          Boundary.of("mail").in(run).effect("receipt", () -> {});
          StoryEnvironment.writes(GOOD).run(run);
        });
    stage
        .runtime()
        .execute(
            stage.request("orders", 2).key("slow").build(),
            run -> {
              orders(2, StoryEnvironment.writes(GOOD));
              StoryEnvironment.writes(GOOD).run(run);
            });
    lead.approve(orders(3, StoryEnvironment.writes(REPEATED)), "known repeats");
    stage
        .runtime()
        .execute(stage.request("totals", 3).build(), StoryEnvironment.writes("total\n4\n"));
  }

  private void goWrong() {
    orders(4, StoryEnvironment.writes(REPEATED));
    lead.reject(orders(5, StoryEnvironment.writes(REPEATED)), "a bad extract");
    orders(
        6,
        run ->
            Boundary.of("mail")
                .in(run)
                .effect("receipt", () -> fail(FailureClass.OUTCOME_UNKNOWN)));
    orders(7, run -> fail(FailureClass.TRANSIENT));
    store.runs().cancel(orders(8, run -> fail(FailureClass.TRANSIENT)), "not needed");
    stage.claim(stage.request("priced", 2).parameter("currency", "SGD").build());
    store
        .assets()
        .record(
            Arrival.of("rates", "s3://bank/rates")
                .partition(StoryEnvironment.day(1))
                .recordCount(170));
    stage.claim(stage.request("priced", 1).build());
  }

  private void backfill() {
    Definition orders = stage.definition("orders");
    LocalDate first = LocalDate.of(2026, 6, 1);
    String small =
        store.backfills().open(BackfillRequest.builder(orders, first, first).build()).id();
    stage.runtime().backfill(small, StoryEnvironment.writes(GOOD));
    BackfillRequest large = BackfillRequest.builder(orders, first, first.plusDays(3)).build();
    lead.approve(store.backfills().open(large).id(), "planned");
  }

  private void increment() {
    store.upkeep().confirm(stage.submit(stage.request("feed", 1).build(), "page-7"));
    store
        .upkeep()
        .abandon(
            stage.submit(stage.request("feed", 2).build(), "page-8"),
            StoredFailure.of(FailureClass.BAD_DATA, "The table refused it."));
    stage.submit(stage.request("feed", 3).build(), "page-9");
  }

  private void lookAfterAssets() {
    store.assets().addConsumer("gold.totals", "dashboard", "analytics");
    store.assets().invalidate("gold.orders", StoryEnvironment.day(2), "wrong prices");
    store.assets().deprecate("rates", "the bank stops it");
  }

  private void hearFromOthers() {
    JdbcForeignJobs others = new JdbcForeignJobs(store.database());
    others.record(event("extract", List.of()));
    String ours = LineageRun.id(store.runs().list(1).get(0).runId(), 1).toString();
    others.noteIfInner(event("inner", List.of(ours)));
  }

  private static ForeignEvent event(String job, List<String> ancestors) {
    return new ForeignEvent(
        "airflow",
        job,
        NOON,
        ForeignEvent.JobStage.COMPLETE,
        Optional.of(LineageRun.id(job, 1).toString()),
        ancestors,
        List.of(new ForeignEvent.ReportedDataset(new DatasetName("s3://crm", "raw"), List.of())),
        List.of(
            new ForeignEvent.ReportedDataset(new DatasetName("s3://crm", "orders"), List.of())));
  }

  private String orders(int day, Job job) {
    return stage.runtime().execute(stage.request("orders", day).build(), job).run().runId();
  }

  private static void fail(FailureClass failureClass) {
    throw new JobFailure(failureClass, "The supplier said no.");
  }
}
