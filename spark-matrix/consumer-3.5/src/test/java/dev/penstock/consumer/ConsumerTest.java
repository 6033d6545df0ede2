package dev.penstock.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.spark.SparkAssets;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's test, on the classpath that Maven resolves for that user. */
@PipelineTest
@Tag("matrix")
class ConsumerTest {
  @Test
  void aSparkJobIsGatedAndPublished(PipelineKit kit) {
    String contract = "schema: [{name: ids, properties: [{name: id, unique: true}]}]";
    Definition definition =
        Definition.builder("ids", "tests")
            .output(Output.of("ids").contract(kit.file("ids.odcs.yaml", contract)))
            .build();
    TestJob job = kit.job(definition, ConsumerTest::run);

    assertThat(job.parameter("distinct", 2).run()).isBlocked().hasObserved("id_unique", 1);
    TestRun run = job.parameter("distinct", 3).run();
    assertThat(run).isPublished().lineage().hasEnding("COMPLETE");
    String published = run.result().run().outputs().get(0).storageRef();
    assertThat(SparkSession.active().read().parquet(published).count()).isEqualTo(3);
  }

  private static void run(Run run) {
    SparkSession spark =
        SparkAssets.session(
            run,
            SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.ui.enabled", false));
    String id = "id %% %s AS id".formatted(run.context().parameter("distinct"));
    SparkAssets.write(run, "ids", spark.range(3).selectExpr(id));
  }
}
