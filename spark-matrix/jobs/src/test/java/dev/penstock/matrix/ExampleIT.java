package dev.penstock.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.SeaweedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The case snapshot, as it is packaged, with executors in JVMs of their own. */
@Tag("matrix")
class ExampleIT {
  private static final String CLUSTER = "local-cluster[2,1,1024]";

  @TempDir private Path folder;

  @Test
  @EnabledIfSystemProperty(named = "penstock.spark.home", matches = ".+")
  void runsOnAnInstalledSparkWhoseExecutorsLogTheRunId() throws Exception {
    try (SparkSite site =
        new SparkSite(folder, Path.of(System.getProperty("penstock.spark.home")))) {
      site.set("LAKE", site.path("lake").toString());
      Path logs = logExecutors(site);
      JsonNode run =
          publish(
              site,
              Map.of(),
              Map.of(
                  "spark.executor.extraJavaOptions",
                  "-Dexecutor={{EXECUTOR_ID}} -Dlog4j2.configurationFile="
                      + site.path("executor.properties"),
                  "spark.scheduler.minRegisteredResourcesRatio",
                  "1",
                  "spark.scheduler.maxRegisteredResourcesWaitingTime",
                  "300s"));

      try (Stream<Path> files = Files.list(logs)) {
        assertThat(files)
            .hasSize(2)
            .allSatisfy(
                log ->
                    assertThat(log)
                        .content()
                        .contains(run.get("runId").asText() + " Running task"));
      }
      assertThat(site.path("lake/gold/case_daily_snapshot/current/business_date=2026-07-03"))
          .isDirectoryContaining("glob:**.parquet");
    }
  }

  /** The worker starts the driver in another folder, and has none of our variables. */
  @Test
  @EnabledIfSystemProperty(named = "penstock.spark.home", matches = ".+")
  void runsInClusterModeOnFlagsAlone() throws Exception {
    Path home = Path.of(System.getProperty("penstock.spark.home"));
    try (SparkSite site = new SparkSite(folder, home);
        SparkSite cluster = new SparkSite(Files.createDirectory(folder.resolve("cluster")), home)) {
      site.set("LAKE", site.path("lake").toString());
      extract(site, Map.of());
      // The definition refers to it, so the driver's host must have it.
      cluster.set("LAKE", site.path("lake").toString());
      List<String> submit = new ArrayList<>(List.of(home.resolve("bin/spark-submit").toString()));
      submit.addAll(
          List.of("--master", startStandalone(cluster, home), "--deploy-mode", "cluster"));
      for (String setting :
          List.of(
              "spark.standalone.submit.waitAppCompletion=true",
              "spark.penstock.sharedDisk=true",
              // A standalone worker does not give its driver the options that spark-submit would.
              "spark.driver.extraJavaOptions=--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
              "spark.driver.extraClassPath=" + SparkSite.EXAMPLE.resolve("target/lib/*"),
              "spark.executor.extraClassPath=" + SparkSite.EXAMPLE.resolve("target/lib/*"))) {
        submit.addAll(List.of("--conf", setting));
      }
      submit.addAll(
          List.of(
              "--class=dev.penstock.examples.cases.SnapshotJob",
              SparkSite.EXAMPLE.resolve("target/case-snapshot.jar").toString(),
              "--pipeline.definition=classpath:snapshot.yaml",
              "--pipeline.date=2026-07-03",
              "--pipeline.store=jdbc:sqlite:" + site.path("home/store.db")));
      cluster.start(submit).exits(0);

      RunRecord run = site.lastRun("case-daily-snapshot");
      assertThat(run.publication()).as(run.toJson()).isEqualTo(Publication.PUBLISHED);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = SeaweedServer.PROPERTY, matches = ".+")
  void runsOnS3() throws Exception {
    try (SeaweedServer s3 = new SeaweedServer(folder.resolve("s3"));
        SparkSite site = new SparkSite(folder, SparkVersion.V3.home())) {
      site.set("LAKE", SeaweedServer.BUCKET);
      Map<String, String> settings = new HashMap<>();
      s3.hadoopSettings().forEach((key, value) -> settings.put("spark.hadoop." + key, value));
      for (String side : List.of("driver", "executor")) {
        settings.put(
            "spark." + side + ".extraClassPath", SparkSite.TARGET.resolve("s3/*").toString());
      }

      assertThat(publish(site, settings, Map.of()).at("/outputs/0/storageRef").asText())
          .startsWith(SeaweedServer.BUCKET + "/gold/case_daily_snapshot/");
    }
  }

  private static JsonNode publish(
      SparkSite site, Map<String, String> all, Map<String, String> cluster) throws Exception {
    extract(site, all);
    Map<String, String> settings = new HashMap<>(all);
    settings.putAll(cluster);
    settings.put("spark.master", CLUSTER);
    JsonNode run =
        site.run(SparkSite.EXAMPLE.resolve("snapshot.yaml"), settings, "--date", "2026-07-03")
            .exits(0)
            .json();
    assertThat(run.at("/quality/status").asText()).isEqualTo("PASSED");
    assertThat(run.at("/outputs/0/recordCount").asInt()).isEqualTo(7_500);
    return run;
  }

  private static void extract(SparkSite site, Map<String, String> settings) throws Exception {
    assertThat(SparkSite.EXAMPLE.resolve("target/lib")).isDirectoryNotContaining("glob:**duckdb*");
    for (String extract : List.of("cases.yaml", "assignments.yaml")) {
      site.run(SparkSite.EXAMPLE.resolve(extract), settings, "--date", "2026-07-03").exits(0);
    }
  }

  /** Starts a master and a worker on loopback, and returns the master's URL. */
  private static String startStandalone(SparkSite site, Path home) throws Exception {
    site.write(
        "log4j2.properties",
        Files.readString(site.path("log4j2.properties")).replace("= error", "= info"));
    site.write(
        "spark-defaults.conf",
        "spark.master.rest.enabled false\nspark.ui.enabled false\nspark.sql.shuffle.partitions 2\n");
    SparkSite.Launch master = daemon(site, home, "master.Master");
    Pattern address = Pattern.compile("master at (spark://\\S+)\\R");
    master.await(() -> address.matcher(master.printed()).find());
    String url = address.matcher(master.printed()).results().findFirst().orElseThrow().group(1);
    SparkSite.Launch worker =
        daemon(
            site,
            home,
            "worker.Worker",
            "-c",
            "2",
            "-m",
            "2g",
            "-d",
            site.path("work").toString(),
            url);
    worker.await(() -> worker.printed().contains("Successfully registered"));
    return url;
  }

  private static SparkSite.Launch daemon(SparkSite site, Path home, String name, String... more)
      throws IOException {
    List<String> words = new ArrayList<>();
    words.addAll(
        List.of(home.resolve("bin/spark-class").toString(), "org.apache.spark.deploy." + name));
    words.addAll(List.of("--host", "127.0.0.1", "--port", "0", "--webui-port", "0"));
    words.addAll(List.of(more));
    return site.start(words);
  }

  private static Path logExecutors(SparkSite site) throws IOException {
    Path logs = Files.createDirectory(site.path("logs"));
    site.write(
        "executor.properties",
        """
        rootLogger = info, file
        appender.file.type = File
        appender.file.name = file
        appender.file.fileName = %s/${sys:executor}.log
        appender.file.layout.type = PatternLayout
        appender.file.layout.pattern = %%X{mdc.runId} %%m%%n
        """
            .formatted(logs));
    return logs;
  }
}
