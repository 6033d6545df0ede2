package dev.penstock.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledIfSystemProperty(named = "penstock.matrix", matches = "true")
@Tag("matrix")
class StoppingIT {
  /** Spark's shutdown hook runs beside ours, and fails the job in its own words. */
  @ParameterizedTest
  @EnumSource
  void sigtermLeavesTheRunToBeTriedAgain(SparkVersion spark, @TempDir Path folder)
      throws Exception {
    try (SparkSite site = new SparkSite(folder, spark.home())) {
      List<Path> jars = new ArrayList<>(SparkSite.libraries());
      jars.add(0, SparkSite.JOBS);
      site.define("endless", EndlessJob.class.getName(), jars, "outputs: [{asset: never}]");
      SparkSite.Launch launch = site.run("job.yaml", Map.of());
      launch.await(() -> Files.exists(site.path("started")));

      launch.process().destroy();

      JsonNode run = launch.exits(75).json();
      assertThat(run.get("status").asText()).isEqualTo("READY");
      assertThat(run.at("/failure/class").asText()).isEqualTo("TRANSIENT");
      assertThat(site.path("home/assets/never/current")).doesNotExist();
    }
  }
}
