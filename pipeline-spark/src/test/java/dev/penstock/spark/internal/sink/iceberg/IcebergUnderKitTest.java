package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@PipelineTest
class IcebergUnderKitTest {
  @TempDir Path folder;

  @Test
  void aRealTableIsNeverReached(PipelineKit kit) {
    Output real = new IcebergFixture(folder).output("orders");
    Job job =
        run -> SparkAssets.write(run, "orders", FilesFixture.frame(List.of("2026-07-03,1,test")));

    var replaced = kit.job(Definition.builder("orders", "tests").output(real).build(), job).run();

    assertThat(replaced).isPublished();
    assertThatThrownBy(
            () ->
                kit.job(Definition.builder("more", "tests").output(real.append()).build(), job)
                    .run())
        .hasMessageContaining("no stand-in for appending or merging");
    assertThat(Lake.table(Lake.name(folder, "orders")).snapshots()).isEmpty();
  }
}
