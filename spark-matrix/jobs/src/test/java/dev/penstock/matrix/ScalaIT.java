package dev.penstock.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("matrix")
class ScalaIT {
  private static final Path SOURCE = Path.of("src/test/scala/LargeOrders.scala").toAbsolutePath();

  @Test
  void theManualShowsThisJob() throws Exception {
    assertThat(SparkSite.ROOT.resolve("docs/guides/adoption.md"))
        .content()
        .contains(Files.readString(SOURCE));
  }

  @ParameterizedTest
  @EnumSource
  @EnabledIfSystemProperty(named = "penstock.matrix", matches = "true")
  void itCompilesWithoutWarningsAndRuns(SparkVersion spark, @TempDir Path folder) throws Exception {
    try (SparkSite site = new SparkSite(folder, spark.home())) {
      List<Path> jars = new ArrayList<>(SparkSite.libraries());
      String classpath =
          spark.home().resolve("jars/*")
              + File.pathSeparator
              + SparkSite.join(jars, File.pathSeparator);
      List<String> scalac = SparkSite.java("-cp", classpath, "scala.tools.nsc.Main", "-usejavacp");
      scalac.addAll(
          List.of("-deprecation", "-Xfatal-warnings", "-d", "job.jar", SOURCE.toString()));
      site.start(scalac).exits(0);

      jars.add(0, site.path("job.jar"));
      site.write("orders.csv", "id,amount\n1,50\n2,150\n3,250\n");
      site.define(
          "large-orders",
          "LargeOrders",
          jars,
          """
          inputs: [{asset: orders, external: true, location: orders.csv}]
          outputs: [{asset: large_orders, contract: {text: 'schema: [{name: o, properties: [{name: id}]}]'}}]
          """);
      assertThat(
              site.run("job.yaml", Map.of()).exits(0).json().at("/outputs/0/recordCount").asInt())
          .isEqualTo(2);
    }
  }
}
