package dev.penstock.server.lineage;

import static dev.penstock.server.ServerWithWorker.pipeline;
import static dev.penstock.server.ServerWithWorker.writes;
import static dev.penstock.server.lineage.LineageEventJson.asset;
import static dev.penstock.server.lineage.LineageEventJson.dataset;
import static dev.penstock.server.lineage.LineageEventJson.linked;
import static dev.penstock.server.lineage.LineageEventJson.ofJob;
import static dev.penstock.server.lineage.LineageEventJson.ofRun;
import static dev.penstock.server.lineage.LineageEventJson.table;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.internal.console.query.AssetLineageGraphs;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which of other producers' datasets are ours, and what the graph then shows. */
class ForeignGraphTest extends LineageTestBase {
  @Override
  StoreFixture store(Path folder) {
    return new SqliteFixture(folder);
  }

  @Test
  void theGraphGoesOutThroughOtherJobsAndBackThoughTheyCameFirst() {
    send(
        ofJob("mart", 0)
            .reads(dataset("file", here.home + "/assets/sales/current/"), table("rates"))
            .writes(table("mart")));
    send(
        ofJob("unload", 0)
            .reads(table("mart"))
            .writes(dataset("s3a://exports", "/mart/day=2026-07-01")));
    send(ofJob("board", 0).reads(table("mart")));
    here.run(pipeline("sell", "sales"), 1, writes("1"));
    here.run(
        pipeline("sum", "totals", Input.of("export").externalLocation("s3://exports/mart/")),
        1,
        writes("1"));

    assertThat(impact("sales"))
        .containsExactly(
            "db/mart > dbt/unload > export", "export > sum > totals", "sales > dbt/mart > db/mart");
    assertThat(lineage("totals"))
        .containsAll(impact("sales"))
        .contains("db/rates > dbt/mart > db/mart")
        .hasSize(4);
    try (ControlPlane remote = here.served.with(token)) {
      assertThat(remote.assets().consumers("sales"))
          .containsExactly(new StoredConsumer("dbt/mart", AssetConsumer.Kind.JOB, "analytics"));
      AssetGraph.Node mart = remote.assets().impact("sales").nodes().get(1);
      assertThat(mart.producer()).contains("dbt/mart");
      assertThat(mart.consumers())
          .map(AssetConsumer::name)
          .containsExactly("dbt/board", "dbt/unload");
    }
  }

  @Test
  void anAssetIsKnownByAnyFolderWithinItAndByNoNeighbour() {
    RunResult run = here.run(pipeline("fill", "lake"), 1, writes("1"));
    String root = here.home + "/assets/lake";
    Map<String, Object> readers =
        Map.of(
            "a-root", dataset("file", root + "/"),
            "b-partition", dataset("file", root + "/current/day=2026-07-01"),
            "c-version", dataset("file", run.run().outputs().get(0).storageRef()),
            "d-file", dataset("file://localhost", root + "/current/day=2026-07-01/data.csv"),
            "e-symlink", linked("hive://metastore:9083", "default.lake", "file", root),
            "f-name", asset("lake"),
            "x-longer", dataset("file", root + "s"),
            "x-dash", dataset("file", root + "-2/current"),
            "x-above", dataset("file", here.home + "/assets"),
            "x-elsewhere", dataset("hdfs://nn:8020", root));
    readers.forEach((job, dataset) -> send(ofJob(job, 0).reads(dataset)));

    assertThat(consumers("lake"))
        .containsExactly(
            "dbt/a-root",
            "dbt/b-partition",
            "dbt/c-version",
            "dbt/d-file",
            "dbt/e-symlink",
            "dbt/f-name");
  }

  @Test
  void theConsoleShowsEachSideOfAJobThatReadsAndWritesOneAsset() {
    here.store.assets().record(Arrival.of("drop", "s3://inbox/drop"));
    send(ofJob("merge", 0).reads(asset("drop"), table("raw")).writes(asset("drop"), table("log")));

    AssetLineageGraphs graphs = AssetLineageGraphs.of(here.served.direct(), "drop");

    assertThat(graphs.upstream().nodes())
        .map(AssetGraph.Node::asset)
        .containsExactly("drop", "db/raw");
    assertThat(graphs.downstream().nodes())
        .map(AssetGraph.Node::asset)
        .containsExactly("drop", "db/log");
  }

  @Test
  void tablesAndDeliveriesAreMatchedToo() {
    here.store
        .assets()
        .record(
            Arrival.of("feed", "s3://inbox/feed/day=2026-07-01")
                .partition(new Partition("day", "2026-07-01")));
    here.store
        .deployments()
        .deploy(
            List.of(
                pipeline(
                        "join",
                        "joined",
                        Input.of("crm").externalTable("crm.accounts"),
                        Input.of("inbox").externalLocation("s3://inbox"),
                        Input.of("shop").externalLocation("postgres://db/shop.public.items"))
                    .build()));
    send(ofJob("sync", 0).writes(dataset("snowflake://acme-eu", "DWH.CRM.ACCOUNTS")));
    send(
        ofJob("items", 0)
            .reads(dataset("s3://inbox", "feed"))
            .writes(dataset("postgresql://DB:5432", "shop.public.items")));

    assertThat(here.store.assets().lineage("joined").nodes())
        .map(node -> node.asset() + " by " + node.producer().orElse("nobody"))
        .containsExactly(
            "joined by join",
            "crm by dbt/sync",
            "inbox by nobody",
            "shop by dbt/items",
            "feed by nobody");
    assertThat(consumers("feed")).containsExactly("dbt/items");
    assertThat(here.store.assets().impact("inbox").nodes().get(0).consumers())
        .map(AssetConsumer::name)
        .containsExactly("join");
  }

  @Test
  void otherJobsMeetThroughSymlinksButNotThroughATablesBareName() {
    record("clicks");
    send(
        ofJob("spark", 0)
            .reads(asset("clicks"))
            .writes(linked("s3://wh", "visits", "hive://ms", "web.visits")));
    send(ofJob("trino", 0).reads(dataset("hive://ms", "web.visits")).writes(table("funnel")));
    send(ofJob("stranger", 0).reads(dataset("hive://other", "web.visits")).writes(table("no")));
    send(
        ofJob("loop", 0)
            .reads(table("funnel"))
            .writes(table("funnel"), dataset("s3://wh", "visits")));

    assertThat(impact("clicks"))
        .containsExactly(
            "clicks > dbt/spark > s3://wh/visits",
            "db/funnel > dbt/loop > db/funnel",
            "db/funnel > dbt/loop > s3://wh/visits",
            "s3://wh/visits > dbt/trino > db/funnel");
  }

  @Test
  void ourOwnEventsAndThoseOfAgentsInOurJobsAddNothing() {
    record("raw");
    String runId =
        here.run(pipeline("clean", "tidy", Input.of("raw").snapshot()), 1, writes("1"))
            .run()
            .runId();
    UUID airflow = randomUUID();
    UUID application = randomUUID();
    UUID attempt = LineageRun.id(runId, 1);

    assertThat(Lineage.events(here.store, runId)).hasSize(2).noneMatch(this::send);
    assertThat(send(ofRun("app", application, "START", 0).below(attempt, airflow))).isFalse();
    for (List<UUID> above :
        List.of(List.of(application, airflow), List.of(randomUUID(), attempt))) {
      LineageEventJson query =
          ofRun("app.insert", randomUUID(), "COMPLETE", 1)
              .below(above.get(0), above.get(1))
              .reads(asset("raw"))
              .writes(table("temp"));
      assertThat(
              post(here.served.token("only-clean", AccessToken.Role.WORKER, "clean"), query).body())
          .isEqualTo("{\"recorded\":false}");
    }
    assertThat(impact("raw")).containsExactly("raw > clean > tidy");
    assertThat(
            send(
                ofRun("sibling", randomUUID(), "START", 1)
                    .below(airflow, airflow)
                    .reads(asset("raw"))))
        .isTrue();
  }

  @Test
  void anotherJobNeitherOwnsNorStartsNorOutdatesAnything() {
    record("source");
    here.run(pipeline("own", "owned"), 1, writes("1"));
    here.store
        .deployments()
        .deploy(
            List.of(
                pipeline("follow", "after", Input.of("owned"), Input.of("source").snapshot())
                    .triggeredByInputs()
                    .build()));

    send(
        ofRun("usurper", randomUUID(), "COMPLETE", 0)
            .reads(asset("after"))
            .writes(asset("owned"), asset("source")));

    assertThat(lineage("owned")).isEmpty();
    assertThat(impact("after"))
        .contains("after > dbt/usurper > source")
        .noneMatch(edge -> edge.endsWith("owned"));
    assertThat(here.store.assets().find("source").orElseThrow().producer()).isEmpty();
    assertThat(here.store.assets().find("owned").orElseThrow().state()).isEqualTo(AssetState.FRESH);
    assertThat(here.store.assets().staleRuns("source")).isEmpty();
    assertThat(here.served.direct().dispatch().openDue()).isZero();
  }

  @Test
  void aGraphPastItsLimitSaysSo() {
    record("wide");
    for (String job : List.of("w1", "w2", "w3")) {
      send(
          ofJob(job, 0)
              .reads(asset("wide"))
              .writes(IntStream.range(0, 900).mapToObj(i -> table(job + "_" + i)).toArray()));
    }

    AssetGraph graph = here.store.assets().impact("wide");
    assertThat(graph.edges()).hasSize(2_001);
    assertThat(graph.nodes())
        .filteredOn(node -> node.asset().equals(".../..."))
        .map(node -> node.status().cause())
        .containsExactly(
            "more is left out: a graph has at most 2,000 edges of other producers, and 1,000 jobs at one dataset");
  }

  @Test
  void anExternalTopicIsKnownByItsBrokerOnceARunHasReadIt() throws IOException {
    send(
        ofJob("capture", 0)
            .reads(table("source"))
            .writes(dataset("kafka://127.0.0.1:9092", "raw.v1")));
    Path file =
        Files.writeString(
            Path.of(here.home + "-stream.yaml"),
            """
        pipeline: screen
        owner: sales
        runtime: kafka
        inputs: [{asset: captured, topic: raw.v1, connection: main}]
        outputs: [{asset: screened, topic: screened.v1, connection: main}]
        """);
    Definition definition = Definition.load(file);
    here.store.deployments().deploy(List.of(definition));
    PipelineRuntime.builder(here.store)
        .home(file.resolveSibling("stream-home"))
        .variables(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://127.0.0.1:9092"))
        .build()
        .execute(RunRequest.builder(definition).build(), run -> {});
    send(
        ofJob("index", 0)
            .reads(dataset("kafka://127.0.0.1:9092", "screened.v1"))
            .writes(table("index")));

    assertThat(lineage("screened"))
        .containsExactly("captured > screen > screened", "db/source > dbt/capture > captured");
    assertThat(impact("screened")).containsExactly("screened > dbt/index > db/index");
  }
}
