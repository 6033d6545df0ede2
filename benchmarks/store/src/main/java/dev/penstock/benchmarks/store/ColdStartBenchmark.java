package dev.penstock.benchmarks.store;

import static java.util.stream.Collectors.joining;

import dev.penstock.benchmarks.spring.BootJob;
import dev.penstock.benchmarks.spring.EmptyJob;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One run in a new JVM, beside one of Spring Boot with Spring Batch. Each has its own jars, and no
 * options.
 */
public final class ColdStartBenchmark {
  private static final int WARM_UPS = 2;
  private static final int ROUNDS = 9;
  private static final Pattern OUR_JARS =
      Pattern.compile(
          "(pipeline-(runtime-core|shaded|boundary-core|quality-core|controlplane-client)|micrometer-.*|HdrHistogram|resilience4j-.*|jdbi3-core|geantyref|fastcsv|postgresql|slf4j-api|logback-.*)\\.jar");

  private ColdStartBenchmark() {}

  public static void main(String[] args) throws Exception {
    try (DurablePostgres cluster = new DurablePostgres()) {
      System.out.println(cluster.describe());
      String store = cluster.create("ours");
      String repository = cluster.create("spring");
      new EmptyJob(repository, true).close();
      Path definition =
          Files.writeString(
              cluster.folder().resolve("pipeline.yaml"),
              "{pipeline: cold, owner: benchmarks, outputs: [{asset: gold.cold, partition_key: day}]}");
      List<Double> ours = new ArrayList<>();
      List<Double> boot = new ArrayList<>();
      for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
        ours.add(
            seconds(
                cluster,
                classpath("store", OUR_JARS),
                ColdStartJob.class.getName(),
                "--pipeline.definition=" + definition,
                "--pipeline.home=" + cluster.folder().resolve("home"),
                "--pipeline.store=" + store,
                "--pipeline.date=" + LocalDate.of(2026, 1, 1).plusDays(round)));
        boot.add(
            seconds(
                cluster,
                classpath("spring", Pattern.compile(".*")),
                BootJob.class.getName(),
                "--spring.datasource.url=" + repository,
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "key=" + round));
      }
      expectAll(store, "SELECT count(*) FROM pipeline_run WHERE publication = 'PUBLISHED'");
      expectAll(repository, "SELECT count(*) FROM batch_job_execution WHERE status = 'COMPLETED'");
      ours.subList(0, WARM_UPS).clear();
      boot.subList(0, WARM_UPS).clear();
      System.out.println(
          JsonCodec.write(
              new JsonObject()
                  .with(
                      "penstockSeconds", SummaryStatistics.rounded(SummaryStatistics.median(ours)))
                  .with(
                      "springBootSeconds",
                      SummaryStatistics.rounded(SummaryStatistics.median(boot)))
                  .with("ratio", SummaryStatistics.ratio(ours, boot))));
    }
  }

  private static double seconds(
      DurablePostgres cluster, String classpath, String... mainAndArguments)
      throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(DurablePostgres.JAVA, "-cp", classpath));
    words.addAll(List.of(mainAndArguments));
    Path log = cluster.folder().resolve("log");
    long start = System.nanoTime();
    int status =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (status != 0) {
      throw new IllegalStateException(Files.readString(log));
    }
    return seconds;
  }

  private static String classpath(String module, Pattern jars) throws IOException {
    Path target = Path.of("benchmarks", module, "target");
    try (Stream<Path> all = Files.list(target.resolve("lib"))) {
      return Stream.concat(
              Stream.of(target.resolve("classes")),
              all.filter(jar -> jars.matcher(String.valueOf(jar.getFileName())).matches()).sorted())
          .map(Path::toString)
          .collect(joining(File.pathSeparator));
    }
  }

  private static void expectAll(String url, String count) throws SQLException {
    if (Integer.parseInt(DurablePostgres.value(url, count)) != WARM_UPS + ROUNDS) {
      throw new IllegalStateException("Not every launch left its record: " + count);
    }
  }
}
