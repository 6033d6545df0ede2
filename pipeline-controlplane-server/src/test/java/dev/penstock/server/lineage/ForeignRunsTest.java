package dev.penstock.server.lineage;

import static dev.penstock.server.lineage.LineageEventJson.asset;
import static dev.penstock.server.lineage.LineageEventJson.dataset;
import static dev.penstock.server.lineage.LineageEventJson.ofJob;
import static dev.penstock.server.lineage.LineageEventJson.ofRun;
import static dev.penstock.server.lineage.LineageEventJson.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How a job's edges follow its events. */
class ForeignRunsTest extends LineageTestBase {
  @Override
  StoreFixture store(Path folder) {
    return new SqliteFixture(folder);
  }

  @Test
  void aRunsEventsAddUpInAnyOrderAndTheSameAgainChangesNothing() {
    record("a");
    for (int day = 1; day <= 3; day++) {
      UUID run = randomUUID();
      List<LineageEventJson> events =
          new ArrayList<>(
              List.of(
                  ofRun("spread", run, "START", day * 10).reads(asset("a")),
                  ofRun("spread", run, "RUNNING", day * 10 + 1)
                      .writes(dataset("s3://b", "x/day=2026-07-0" + day)),
                  ofRun("spread", run, "COMPLETE", day * 10 + 2).writes(table("y"))));
      if (day == 1) {
        Collections.reverse(events);
      }
      boolean first = day == 1;
      assertThat(events).allMatch(event -> send(event) == first).noneMatch(this::send);
    }

    assertThat(impact("a")).containsExactly("a > dbt/spread > db/y", "a > dbt/spread > s3://b/x");
    assertThat(here.store.audit().subject("dbt/spread").list(10))
        .hasSize(3)
        .first()
        .extracting(AuditEntry::actor, AuditEntry::action, AuditEntry::detail)
        .containsExactly("analytics", "lineage.changed", "reads 1 dataset, and writes 2 datasets");
  }

  @Test
  void aLaterRunOrDeclarationReplacesAndALateEventDoesNot() {
    record("b");
    UUID old = randomUUID();
    LineageEventJson first = ofRun("moves", old, "START", 0).reads(asset("b")).writes(table("old"));
    send(first);
    send(ofRun("moves", randomUUID(), "COMPLETE", 10).reads(asset("b")).writes(table("new")));

    assertThat(
            List.of(
                first,
                ofRun("moves", old, "COMPLETE", 11).writes(table("slow")),
                ofRun("moves", randomUUID(), "COMPLETE", 5).writes(table("unheard")),
                ofJob("moves", 5).reads(),
                ofJob("moves", 12),
                ofRun("moves", randomUUID(), "COMPLETE", 13),
                ofRun("moves", randomUUID(), "FAIL", 14).reads(asset("b"))))
        .noneMatch(this::send);
    assertThat(impact("b")).containsExactly("b > dbt/moves > db/new");

    send(ofRun("moves", randomUUID(), "ABORT", 15).writes(table("newer")));
    assertThat(impact("b")).containsExactly("b > dbt/moves > db/newer");
    assertThat(send(ofJob("moves", 20).reads().writes())).isTrue();
    assertThat(send(first)).isFalse();
    assertThat(consumers("b")).isEmpty();
  }

  @Test
  void runsThatOverlapOrArriveTogetherLoseNothing() {
    record("c");
    UUID one = randomUUID();
    UUID two = randomUUID();
    send(ofRun("overlaps", one, "START", 0).reads(asset("c")));
    send(ofRun("overlaps", two, "START", 1).reads(asset("c")));
    send(ofRun("overlaps", one, "COMPLETE", 2).writes(table("c1")));
    assertThat(impact("c")).containsExactly("c > dbt/overlaps > db/c1");
    send(ofRun("overlaps", two, "COMPLETE", 3).writes(table("c2")));
    assertThat(impact("c")).containsExactly("c > dbt/overlaps > db/c2");

    LineageEventJson same = ofJob("races", 0).reads(asset("c"));
    List<CompletableFuture<Boolean>> sent =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> send(same), work -> new Thread(work).start()))
            .limit(6)
            .toList();
    assertThat(sent).map(CompletableFuture::join).containsOnlyOnce(true);
  }

  @Test
  void namesAreRedactedAndBoundedAndNoFacetIsKept() throws IOException {
    record("d");
    String wide = "表😀".repeat(1_000);
    Object sql = LineageEventJson.facet("1-1-0/SQLJobFacet", Map.of("query", "SELECT 'hunter2'"));
    LineageEventJson event =
        ofJob("", 0)
            .with(
                "job",
                Map.of(
                    "namespace",
                    "dbt",
                    "name",
                    "load password=hunter2",
                    "facets",
                    Map.of("sql", sql)))
            .reads(asset("d"))
            .writes(
                dataset("jdbc:sqlserver://sa:hunter2@db;PWD=hunter2", "a.b.c"),
                dataset("https://api", "/v1?token=hunter2"),
                table("nul\0 '; DROP--\n%"),
                table(wide + "1"),
                table(wide + "2"));

    assertThat(send(event)).isTrue();
    assertThat(send(event)).isFalse();
    assertThat(here.store.assets().impact("d").nodes())
        .map(AssetGraph.Node::asset)
        .hasSize(6)
        .contains("mssql://db:1433/a.b.c", "https://api/v1?token=***", "db/nul  '; DROP-- %")
        .allMatch(name -> name.length() <= 500);
    ByteArrayOutputStream everything = new ByteArrayOutputStream();
    here.served.direct().maintenance().exportTo(everything);
    assertThat(everything.toString(UTF_8))
        .contains("dbt/load password=***")
        .doesNotContain("hunter2");
  }

  @Test
  void aRunThatKeepsNamingDatasetsIsStoppedAndTheNextIsNot() {
    UUID run = randomUUID();
    // With its symlink and the bare names of both, each has six names.
    IntFunction<Object[]> some =
        batch ->
            IntStream.range(0, 1_000)
                .mapToObj(
                    i ->
                        LineageEventJson.linked(
                            "one", "a.b.t" + batch + "_" + i, "two", "c.d.t" + batch + "_" + i))
                .toArray();
    send(ofRun("piles", run, "RUNNING", 0).writes(some.apply(0)));

    HttpResponse<String> refused =
        post(token, ofRun("piles", run, "RUNNING", 1).writes(some.apply(1)));
    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(refused.body())
        .contains("'dbt/piles' would have more than 10,000 names of datasets");
    assertThat(send(ofRun("piles", randomUUID(), "START", 2).writes(some.apply(1)))).isTrue();
  }

  @Test
  void pruneDropsTheJobsThatHaveGoneSilent() {
    record("e");
    here.served.setTime(LineageEventJson.DAWN);
    LineageEventJson steady = ofJob("steady", 0).reads(asset("e"));
    send(steady);
    send(ofJob("silent", 0).reads(asset("e")));
    here.served.setTime(LineageEventJson.DAWN.plus(Duration.ofDays(40)));
    send(steady);

    here.store.maintenance().planPrune(Duration.ofDays(30));
    assertThat(consumers("e")).containsExactly("dbt/silent", "dbt/steady");
    here.store.maintenance().prune(Duration.ofDays(30));
    assertThat(consumers("e")).containsExactly("dbt/steady");
  }
}
