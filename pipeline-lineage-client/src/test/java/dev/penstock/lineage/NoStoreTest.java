package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.lineage.internal.TrackedJob;
import dev.penstock.runtime.RunContext;
import dev.penstock.support.LineageBackend;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class NoStoreTest extends WithBackend {
  private static final RunContext CONTEXT =
      RunContext.fromJson(
          """
          {"runId": "scheduled__2026-07-03", "pipelineId": "export",
           "dataIntervalStart": "2026-07-03", "dataIntervalEnd": "2026-07-04",
           "inputAssets": [{"asset": "silver.case", "partition": "region=apac", "version": "v7", "storageRef": "/lake/case/region=apac"}],
           "outputAssets": [{"asset": "gold.export"}]}
          """);

  @Test
  void aContextIsEnough() throws Exception {
    track(
        datasets -> {
          datasets.read("jdbc:sqlserver://db;databaseName=crm;PWD=CANARY");
          datasets.written("s3a://bucket/export", 2);
          datasets.written("s3a://bucket/export/", 3);
        });

    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
    JsonNode end = parse(backend.accepted().get(1));
    assertThat(at(end, "/job/name")).isEqualTo("export");
    assertThat(at(end, "/run/facets/penstock_run/runId")).isEqualTo("scheduled__2026-07-03");
    assertThat(end.path("inputs"))
        .extracting(input -> at(input, "/namespace") + " " + at(input, "/name"))
        .containsExactly("file /lake/case", "sqlserver://db crm");
    assertThat(at(end, "/inputs/0/facets/version/datasetVersion")).isEqualTo("v7");
    assertThat(at(end, "/outputs/1/outputFacets/outputStatistics/rowCount")).isEqualTo("5");
    assertThat(end.get("outputs")).hasSize(2);
    assertThat(parse(backend.accepted().get(0)).get("outputs")).isEmpty();
  }

  @Test
  void aFailureIsThrownOnAndReportedWithoutItsData() {
    IOException thrown = new IOException("Cannot read CANARY");

    assertThatThrownBy(
            () ->
                track(
                    datasets -> {
                      throw thrown;
                    }))
        .isSameAs(thrown);

    assertThat(types(backend.accepted())).containsExactly("START", "FAIL");
    assertThat(backend.accepted().get(1)).contains("IOException").doesNotContain("CANARY");
  }

  @Test
  void theEndIsNeverSentWithoutItsStart() throws Exception {
    backend.answer(body -> 500);

    track(datasets -> {});

    assertThat(types(backend.posts().stream().map(LineageBackend.ReceivedPost::body).toList()))
        .isNotEmpty()
        .containsOnly("START");
  }

  @Test
  void aStartThatWasRefusedIsSentAgainAtTheEnd() throws Exception {
    backend.answer(body -> backend.posts().isEmpty() ? 500 : 200);

    track(datasets -> {});

    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
  }

  /** The wait at the end is bounded, so the client is given time to load before it. */
  private void track(Lineage.Work<Exception> work) throws Exception {
    TrackedJob.run(
        CONTEXT,
        "Caller",
        variables,
        datasets -> {
          await("the first request", () -> !backend.posts().isEmpty());
          work.run(datasets);
        });
  }
}
