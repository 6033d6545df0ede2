package dev.penstock.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.LineageBackend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One build of our jars, through {@code pipeline run} and Spark's own launcher. */
@Tag("matrix")
class MatrixIT {
  /** Where our jars are on the driver's classpath. The agent is between ours and Spark's. */
  enum Order {
    AHEAD,
    BEHIND
  }

  record Case(SparkVersion spark, Order order, boolean agent) {}

  static List<Case> cases() {
    if (!Boolean.getBoolean("penstock.matrix")) {
      return List.of(new Case(SparkVersion.V4, Order.AHEAD, true));
    }
    List<Case> all = new ArrayList<>();
    for (SparkVersion spark : SparkVersion.values()) {
      for (Order order : Order.values()) {
        all.addAll(List.of(new Case(spark, order, true), new Case(spark, order, false)));
      }
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theTourRuns(Case given, @TempDir Path folder) throws Exception {
    assertThat(given.spark().core()).exists();
    try (LineageBackend backend = new LineageBackend();
        SparkSite site = new SparkSite(folder, given.spark().home())) {
      JsonNode blocked = launch(site, given, backend).exits(3).json();

      assertThat(blocked.at("/quality/checks"))
          .filteredOn(check -> !check.get("outcome").asText().equals("PASSED"))
          .map(check -> check.get("id").asText() + " " + check.get("observed"))
          .containsExactly("ref_unique 2");
      assertThat(blocked.at("/progress/ahead").asBoolean()).isEqualTo(given.order() == Order.AHEAD);
      assertThat(blocked.at("/progress/tasks").asInt()).isEqualTo(3);
      // The collector keeps a part of the heap to itself.
      assertThat(blocked.at("/progress/heap").asInt()).isBetween(700, 768);

      RunRecord orders = site.lastRun("orders");
      assertThat(orders.outputs()).hasSize(3).allMatch(version -> !version.checks().isEmpty());
      assertThat(orders.quality()).isEqualTo(QualityStatus.PASSED);
      assertThat(rows(site.lastRun("totals")))
          .containsExactlyInAnyOrder("2026-07-01,10,135", "2026-07-02,10,145", "2026-07-03,10,155");

      ReceivedEvents events = new ReceivedEvents(backend.accepted());
      events.assertOurs("orders", "COMPLETE");
      events.assertOurs("totals", "COMPLETE");
      events.assertOurs("repeats", "FAIL");
      events.assertOneDataset("orders", "totals");
      if (given.agent()) {
        events.assertTheAgentsRunBelow("orders");
      } else {
        assertThat(events.ofTheAgent()).isEmpty();
      }
    }
  }

  private static SparkSite.Launch launch(SparkSite site, Case given, LineageBackend backend)
      throws IOException {
    Map<String, String> settings = new HashMap<>();
    List<Path> jars = new ArrayList<>(SparkSite.libraries());
    assertThat(jars).noneMatch(jar -> jar.toString().contains("duckdb"));
    if (given.agent()) {
      jars.add(given.order() == Order.AHEAD ? jars.size() : 0, given.spark().agent());
      settings.put("spark.extraListeners", "io.openlineage.spark.agent.OpenLineageSparkListener");
      settings.put("spark.openlineage.transport.type", "http");
      settings.put("spark.openlineage.transport.url", backend.url());
    }
    jars.add(0, SparkSite.JOBS);
    if (given.order() == Order.AHEAD) {
      settings.put("spark.driver.extraClassPath", SparkSite.join(jars, File.pathSeparator));
    }
    site.set("OPENLINEAGE_URL", backend.url());
    site.define(
        "repeats",
        TourJob.class.getName(),
        jars,
        """
        outputs: [{asset: repeats, contract: '%s'}]
        runtime_config: {memory: 768Mi, max_parallelism: 3}
        """
            .formatted(SparkSite.TARGET.resolve("classes/orders.odcs.yaml")));
    return site.run("job.yaml", settings);
  }

  private static List<String> rows(RunRecord run) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(run.outputs().get(0).storageRef()))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".csv")).toList()) {
        Files.readAllLines(file).stream().skip(1).forEach(rows::add);
      }
    }
    return rows;
  }
}
