package dev.penstock.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.boundary.Boundary;
import dev.penstock.boundary.FileBoundary;
import dev.penstock.boundary.HttpBoundary;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.LineageBackend;
import dev.penstock.support.LineageSpec;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EventsTest extends WithBackend {
  private static final String OWN = "/run/facets/penstock_run";

  @Test
  void aPublicationCarriesItsVersionSchemaCountsChecksAndCode() {
    variables.putAll(
        Map.of(
            "OPENLINEAGE_NAMESPACE",
            "lake",
            "PIPELINE_GIT_SHA",
            "abc123",
            "PIPELINE_GIT_URL",
            "https://CANARY@example.com/acme/jobs.git",
            "PIPELINE_IMAGE_DIGEST",
            "sha256:77"));
    RunRecord run =
        run(
                orders().version("9.4.1").dataClassification(Classification.RESTRICTED),
                writes("1,a\n2,b\n"))
            .run();

    JsonNode end = last();
    assertThat(at(end, "/eventType")).isEqualTo("COMPLETE");
    assertThat(at(end, "/run/runId")).isEqualTo(at(events().get(0), "/run/runId"));
    assertThat(at(end, "/job/namespace") + " " + at(end, "/job/name")).isEqualTo("lake orders");
    assertThat(at(end, "/job/facets/ownership/owners/0/name")).isEqualTo("sales");
    assertThat(at(end, "/job/facets/sourceCodeLocation"))
        .contains("'url':'https://example.com/acme/jobs.git'", "'version':'abc123'");
    assertThat(at(end, "/run/facets/nominalTime"))
        .contains("2026-07-03T00:00:00Z", "2026-07-04T00:00:00Z");
    assertThat(at(end, OWN))
        .contains(
            "'runId':'" + run.runId(),
            "'gitSha':'abc123'",
            "'imageDigest':'sha256:77'",
            "'pipelineVersion':'9.4.1'");
    assertThat(at(end, OWN + "/gate")).isEqualTo("{'decision':'PASSED','quality':'PASSED'}");
    assertThat(end.at("/run/facets/test/tests"))
        .hasSameSizeAs(run.outputs().get(0).checks())
        .allMatch(test -> at(test, "/status").equals("pass"));
    JsonNode output = end.at("/outputs/0");
    assertThat(at(output, "/namespace") + " " + at(output, "/name"))
        .isEqualTo("file " + folder.resolve("home/assets/gold.orders"));
    assertThat(at(output, "/facets/version/datasetVersion"))
        .isEqualTo(run.outputs().get(0).version());
    assertThat(at(output, "/facets/schema/fields"))
        .isEqualTo("[{'name':'id','type':'integer'},{'name':'email','type':'text'}]");
    assertThat(at(output, "/facets/tags/tags")).contains("'value':'restricted'", "'field':'email'");
    assertThat(at(output, "/outputFacets/outputStatistics"))
        .contains("'rowCount':2", "'size':17", "'fileCount':1");
    assertThat(at(output, "/outputFacets/subset/outputCondition/partitions/0/dimensions"))
        .isEqualTo("{'day':'2026-07-03'}");
  }

  @Test
  void anInputIsNamedAsItsWriterNamedItWithTheVersionOfEachPartition() {
    String first = run(orders(), 0, writes("1,a\n")).run().outputs().get(0).version();
    String second = run(orders(), 1, writes("1,a\n2,b\n")).run().outputs().get(0).version();
    String name = at(last(), "/outputs/0/name");
    Definition.Builder weekly =
        Definition.builder("weekly", "sales")
            .input(Input.of("gold.orders").lastPartitions(7).onMissing(OnMissing.SKIP));

    RunRecord run = run(weekly, 1, job -> {}).run();
    JsonNode input = last().at("/inputs/0");
    List<String> before = Lineage.events(store, run.runId());
    runtime()
        .execute(
            RunRequest.builder(orders().build()).date(DAY).reprocess("late").build(),
            writes("7,x\n8,y\n9,z\n"));

    assertThat(at(input, "/name")).isEqualTo(name);
    assertThat(at(input, "/inputFacets/inputStatistics/rowCount")).isEqualTo("3");
    assertThat(input.at("/inputFacets/penstock_data/versions").findValuesAsText("version"))
        .containsExactly(first, second);
    assertThat(input.at("/inputFacets/subset").findValuesAsText("identifier"))
        .containsExactly("day=2026-07-03", "day=2026-07-04");
    assertThat(Lineage.events(store, run.runId())).isEqualTo(before);
  }

  @Test
  void theLaunchersRunIsTheParent() {
    String id = UUID.randomUUID().toString();
    variables.put("OPENLINEAGE_PARENT_ID", "airflow/dag.task/" + id);

    run(orders(), writes("1,a\n"));

    assertThat(events())
        .hasSize(2)
        .allSatisfy(
            event -> {
              assertThat(at(event, "/run/facets/parent/run/runId")).isEqualTo(id);
              assertThat(at(event, "/run/facets/parent/job"))
                  .isEqualTo("{'namespace':'airflow','name':'dag.task'}");
            });
  }

  @Test
  void aJobThatThrowsAtOnceStillNamesItsInputsAndWhatItDidNotPublish() {
    variables.put("LAKE", "/CANARY-place");
    Definition.Builder definition =
        orders()
            .input(Input.of("raw").externalLocation("s3a://bucket/raw/"))
            .input(Input.of("secret").externalLocation("${env:LAKE}/x"));

    run(
        definition,
        run -> {
          throw new JobFailure(FailureClass.AUTH, "Refused at https://me:CANARY-password@host/x.");
        });

    assertThat(events())
        .hasSize(2)
        .allSatisfy(
            event -> {
              assertThat(at(event, "/inputs/0/namespace") + " " + at(event, "/inputs/0/name"))
                  .isEqualTo("s3://bucket raw");
              assertThat(at(event, "/inputs/1/namespace") + " " + at(event, "/inputs/1/name"))
                  .isEqualTo("penstock secret");
              assertNothingPublished(event);
              assertThat(event.toString()).doesNotContain("CANARY");
            });
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL");
    assertThat(at(last(), "/run/facets/errorMessage/message")).startsWith("Refused at");
    assertThat(at(last(), OWN + "/failureClass")).isEqualTo("AUTH");
  }

  @Test
  void anApprovalIsARunOfItsOwnAndChangesNoEarlierEvent() {
    store.policies().apply("approvals: {second_person: false}", "one tester");
    String runId = run(orders(), writes("1,a\n1,b\n")).run().runId();
    List<String> before = Lineage.events(store, runId);

    String approvalId = runtime().approve(runId, "known").id();

    assertThat(Lineage.events(store, runId)).startsWith(before.toArray(String[]::new));
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL", "START", "COMPLETE");
    assertThat(at(last(), "/run/runId"))
        .isEqualTo(at(events().get(2), "/run/runId"))
        .isNotEqualTo(at(events().get(0), "/run/runId"));
    assertThat(at(last(), OWN + "/gate")).contains("'decision':'WAIVED'", "id_unique", approvalId);
    assertThat(at(last(), "/outputs/0/outputFacets/outputStatistics/rowCount")).isEqualTo("2");
  }

  @Test
  void theQueuedLineageOfRestrictedOutputCannotBeDiscarded() {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.remove("OPENLINEAGE_URL");
    run(orders().dataClassification(Classification.RESTRICTED), writes("1,a\n"));

    assertThatThrownBy(() -> outbox().discard(LineageProvider.QUEUE, Optional.empty(), "noise"))
        .hasMessageContaining("The lineage of orders must be recorded");
    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isEqualTo(2);
  }

  @Test
  void blockedOutputFailsAndDoesNotLookPublished() {
    run(orders(), writes("1,CANARY@example.com\n1,b\n"));

    JsonNode end = last();
    assertThat(at(end, "/eventType")).isEqualTo("FAIL");
    assertThat(at(end, OWN + "/gate"))
        .isEqualTo("{'decision':'BLOCKED','quality':'FAILED','blockedBy':['id_unique']}");
    assertThat(at(end, "/run/facets/errorMessage/message"))
        .isEqualTo("Blocked by the gate: id_unique.");
    assertThat(at(end, "/run/facets/test/tests/0"))
        .contains("gold.orders.id_unique", "'status':'fail'", "'actual':'1'");
    assertThat(events()).hasSize(2).allSatisfy(EventsTest::assertNothingPublished);
    assertThat(end.toString()).doesNotContain("CANARY");
  }

  @Test
  void eachAttemptIsARunOfItsOwnAndKeepsItsOwnEnding() {
    RunRecord failed =
        run(
                orders(),
                run -> {
                  run.progress("rows", 1);
                  throw new JobFailure(FailureClass.TRANSIENT, "Down.");
                })
            .run();
    List<String> first = Lineage.events(store, failed.runId());
    run(
        orders(),
        run -> {
          run.progress("rows", 2);
          writes("1,a\n").run(run);
        });

    assertThat(events().stream().map(event -> at(event, "/run/runId")).distinct()).hasSize(2);
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL", "START", "COMPLETE");
    assertThat(Lineage.events(store, failed.runId()))
        .startsWith(first.toArray(String[]::new))
        .isEqualTo(backend.accepted());
  }

  @Test
  void aCancelAbortsOnceWhateverTheJobReportsLater() {
    run(
        orders(),
        run -> {
          store.runs().cancel(run.context().runId(), "wrong day");
          writes("1,a\n").run(run);
        });

    assertThat(at(last(), "/run/facets/errorMessage/message")).contains("wrong day");
    assertThat(types(backend.accepted())).containsExactly("START", "ABORT");
  }

  @Test
  void aRunThatEndsBetweenAttemptsDoesNotEndOneTwice() {
    RunRecord ready =
        run(
                orders(),
                run -> {
                  throw new JobFailure(FailureClass.TRANSIENT, "Down.");
                })
            .run();
    store.runs().cancel(ready.runId(), "given up");

    assertThat(events().stream().map(event -> at(event, "/run/runId")).distinct()).hasSize(2);
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL", "START", "ABORT");
  }

  @Test
  void aRunThatFailsForWantOfInputsHasLineageThoughItNeverStarted() {
    variables.putAll(Map.of("OPENLINEAGE_NAMESPACE", "lake", "PIPELINE_GIT_URL", "/srv/git/jobs"));
    String runId =
        run(orders().input(Input.of("silver.orders").onMissing(OnMissing.FAIL)), run -> {})
            .run()
            .runId();

    assertThat(Lineage.events(store, runId))
        .allMatch(event -> event.contains("\"namespace\":\"lake\""));

    assertThat(at(last(), "/inputs/0/name")).isEqualTo("silver.orders");
    assertThat(types(backend.accepted())).containsExactly("START", "FAIL");
  }

  @Test
  void outputThatANewerRunOvertookAborts() {
    run(
        orders(),
        older -> {
          CompletableFuture.supplyAsync(
                  () ->
                      runtime()
                          .execute(
                              RunRequest.builder(orders().build()).date(DAY).key("newer").build(),
                              writes("2,b\n")))
              .join();
          writes("1,a\n").run(older);
        });

    assertThat(events())
        .filteredOn(event -> at(event, "/eventType").equals("ABORT"))
        .singleElement()
        .satisfies(
            event -> {
              assertThat(at(event, OWN + "/outcome")).isEqualTo("SUPERSEDED");
              assertNothingPublished(event);
            });
  }

  private static void assertNothingPublished(JsonNode event) {
    assertThat(event.get("outputs")).isEmpty();
    assertThat(at(event, OWN + "/unpublished")).isEqualTo("['gold.orders']");
  }

  @Test
  void whatBoundariesTouchedIsIncludedButNotTheRunsOwnStaging() {
    run(
        orders(),
        run -> {
          Boundary files = Boundary.of("files").in(run);
          FileBoundary.of(files).replace(folder.resolve("mail/to=CANARY/CANARY.txt"), out -> {});
          FileBoundary.of(files)
              .replace(
                  run.output("gold.orders").directory().resolve("a.csv"),
                  out -> out.write("id,email\n".getBytes(UTF_8)));
          Boundary.of("broker").dataset("kafka://broker:9092", "orders").in(run).read(() -> 1);
          Boundary.of("mailer").in(run).effect("mail", () -> {});
          try (LineageBackend api = new LineageBackend()) {
            HttpBoundary.of(Boundary.of("crm").in(run))
                .send(
                    HttpRequest.newBuilder(URI.create(api.url() + "/people/CANARY?key=CANARY"))
                        .build());
          }
        });

    JsonNode end = last();
    assertThat(end.path("inputs"))
        .extracting(
            input ->
                at(input, "/namespace").replaceFirst(":\\d{5}$", "") + " " + at(input, "/name"))
        .containsExactly("kafka://broker:9092 orders", "http://127.0.0.1 crm");
    assertThat(end.path("outputs"))
        .extracting(output -> at(output, "/name"))
        .containsExactly(
            folder.resolve("home/assets/gold.orders").toString(),
            folder.resolve("mail").toString(),
            "mailer");
    assertThat(end.toString()).doesNotContain("CANARY");
  }

  @Test
  void anAttemptThatWasLostKeepsWhatItsHeartbeatsTold() {
    run(
        orders().lease(Duration.ofSeconds(1)),
        run -> {
          Boundary.of("crm").in(run).read(() -> 1);
          run.progress("told", 1);
          await(
              "a heartbeat",
              () -> !store.runs().find(run.context().runId()).orElseThrow().progress().isEmpty());
          await(
              "the lease is lost",
              () -> {
                ahead.updateAndGet(time -> time.plusHours(1));
                return !RuntimeStore.of(store).upkeep().endExpiredAttempts().isEmpty();
              });
        });

    assertThat(at(last(), OWN + "/outcome")).isEqualTo("ATTEMPT_LOST");
    assertThat(at(last(), "/inputs/0/name")).isEqualTo("crm");
  }

  @Test
  void outputThatAJobWroteItselfIsNamedByItsPlaceAndIsUngated() {
    run(
        Definition.builder("own", "sales").output(Output.of("gold.own").partitionKey("day")),
        run -> run.output("gold.own").report("s3://bucket/own/day=2026-07-03", 5));

    assertThat(at(last(), "/outputs/0/namespace") + " " + at(last(), "/outputs/0/name"))
        .isEqualTo("s3://bucket own");
    assertThat(at(last(), OWN + "/gate/decision")).isEqualTo("UNGATED");
  }

  @Test
  void theValidatorLooksIntoFacets() {
    assumeTrue(LineageSpec.isAtHand(), "penstock.shared is not set");
    run(orders(), writes("1,a\n"));
    String event = last().toString();

    assertThat(LineageSpec.mistakes(event)).isEmpty();
    for (String[] fault :
        new String[][] {
          {"\"nominalStartTime", "\"x"},
          {"\"dimensions", "\"x"},
          {"\"attempt\":1", "\"attempt\":\"1\""},
          {"\"success", "\"x"},
          {at(last(), "/run/runId"), "r-1"}
        }) {
      assertThat(LineageSpec.mistakes(event.replace(fault[0], fault[1]))).as(fault[0]).isNotEmpty();
    }
  }
}
