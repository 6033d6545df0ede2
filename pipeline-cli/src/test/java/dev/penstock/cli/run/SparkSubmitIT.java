package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What spark-submit is asked to do. The spark-matrix module runs the real one. */
class SparkSubmitIT extends WorkspaceTestBase {
  @BeforeEach
  void installARecordingScript() throws IOException {
    Files.createDirectories(here.path("spark/bin"));
    here.write(
        "spark/bin/spark-submit",
        "#!/bin/sh\nprintf '%s\\n' \"$SPARK_SUBMIT_OPTS\" \"$@\" >asked\n");
    assertThat(here.path("spark/bin/spark-submit").toFile().setExecutable(true)).isTrue();
    Files.createDirectories(here.path("lib"));
    for (String file : List.of("job.jar", "lib/b.jar", "lib/a.jar", "lib/notes.txt", "a,b.jar")) {
      here.write(file, "");
    }
    here.set("SPARK_HOME", here.path("spark").toString());
    define("[job.jar, lib/*]", "1Gi");
  }

  @Test
  void theDefinitionBecomesItsArguments() throws Exception {
    here.set("SPARK_SUBMIT_OPTS", "-Dsite=1");
    ProcessResult result =
        here.run(
            "run job.yaml --json --store jdbc:sqlite:other.db --spark-conf spark.executor.cores=2"
                + " --spark-conf spark.jars=s3a://jars/c.jar -- own");

    assertThat(result.exits(1).at("/error"))
        .contains("what spark-submit printed", "com.acme.Job calls Pipeline.main");
    assertThat(String.join(" ", here.read("asked").lines().toList()))
        .startsWith("-Dsite=1 -XX:ActiveProcessorCount=5 --deploy-mode client --class com.acme.Job")
        .contains(
            "--conf spark.driver.memory=1024m",
            "--conf spark.executor.memory=1024m",
            "--conf spark.cores.max=5",
            "--conf spark.executor.cores=2",
            "--conf spark.executor.instances=2",
            "--conf spark.dynamicAllocation.maxExecutors=2",
            "--jars %s,%s,s3a://jars/c.jar %s own --pipeline.definition=job.yaml"
                .formatted(uri("lib/a.jar"), uri("lib/b.jar"), uri("job.jar")))
        .doesNotContain("other.db");
  }

  @Test
  void sparkHomeComesBeforeThePath() throws Exception {
    here.set("PATH", here.path("spark/bin").toString());
    here.set("SPARK_HOME", "lib");
    assertThat(refusal("")).contains("SPARK_HOME is lib, which has no bin/spark-submit");

    here.set("SPARK_HOME", "");
    here.run("run job.yaml").exits(1);
    assertThat(here.read("asked")).contains("com.acme.Job");

    here.set("PATH", here.path("lib").toString());
    assertThat(refusal("")).contains("no spark-submit on the PATH. Set SPARK_HOME");
  }

  @ParameterizedTest
  @CsvSource({
    "master=yarn, a key that starts with 'spark.'",
    "spark.submit.deployMode=cluster, Call spark-submit itself",
    "spark.driver.memory=8g, the definition's memory sets it",
    "spark.executor.cores=6, from 1 to the definition's max_parallelism"
  })
  void aSettingIsRefused(String setting, String message) throws Exception {
    assertThat(refusal(" --spark-conf " + setting)).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[lib] | 1Gi | Spark sends only jars",
        "[spark/*] | 1Gi | no jar on its classpath",
        "[\"a,b.jar\"] | 1Gi | as a list or a pattern",
        "[job.jar] | 256Mi | give it at least 512Mi"
      })
  void aDefinitionIsRefused(String classpath, String memory, String message) throws Exception {
    define(classpath, memory);
    assertThat(refusal("")).contains(message);
  }

  @Test
  void settingsNeedASparkJob() throws Exception {
    here.script("job", "true", "");
    assertThat(refusal(" --spark-conf spark.master=local")).contains("Give it 'runtime: spark'");
  }

  private String refusal(String options) throws Exception {
    return here.run("run job.yaml --json" + options).exits(2).at("/error");
  }

  private String uri(String file) {
    return here.path(file).toUri().toString();
  }

  private void define(String classpath, String memory) throws IOException {
    here.write(
        "job.yaml",
        """
        pipeline: job
        owner: tests
        runtime: spark
        entrypoint: com.acme.Job
        classpath: %s
        runtime_config: {memory: %s, max_parallelism: 5}
        """
            .formatted(classpath, memory));
  }
}
