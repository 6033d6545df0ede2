package dev.penstock.spark.internal.sink.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.spark.OnSpark;
import dev.penstock.spark.SparkAssets;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No reader finds a manifest before its content, whatever the file system. */
class AtomicManifestTest extends OnSpark {
  /** The local disk under the scheme that it is asked for. */
  public static final class RenamedDisk extends RawLocalFileSystem {
    private URI scheme = URI.create("file:///");

    @Override
    public void initialize(URI uri, Configuration settings) throws IOException {
      super.initialize(uri, settings);
      scheme = uri.resolve("/");
    }

    @Override
    public URI getUri() {
      return scheme == null ? super.getUri() : scheme;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "abfss", "oss", "cosn", "obs", "unknown"})
  void whereAFileMayShowBeforeItsContentItIsRenamedIntoPlace(String scheme) throws IOException {
    try (EagerDisk disk = new EagerDisk()) {
      disk.initialize(URI.create("file:///"), new Configuration());
      HadoopFolders tree = new HadoopFolders(disk, scheme + "://lake/orders");
      Path manifest = new Path(folder.resolve("current/1.json").toUri());

      tree.put(manifest, "whole");
      tree.put(manifest, "whole");

      assertThat(disk.shownEmpty).hasSize(2).allMatch(HadoopFolders::isHidden);
      assertThat(tree.read(manifest)).contains("whole");
      assertThat(tree.list(manifest.getParent())).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wasb", "wasbs"})
  void wasbIsRefusedBeforeAnythingIsWritten(String scheme) {
    spark
        .sparkContext()
        .hadoopConfiguration()
        .set("fs." + scheme + ".impl", RenamedDisk.class.getName());
    Output output =
        Output.of("orders").location(URI.create(scheme + "://lake" + folder.resolve("orders")));

    RunResult refused =
        run(
            pipeline("orders").output(output),
            DAY,
            run -> SparkAssets.write(run, "orders", spark.sql("SELECT 1 id")));

    assertThat(refused.summary())
        .contains(
            "CONFIG_OR_BUG",
            "Cannot stage orders",
            "shows a file before its content",
            "Use abfss://");
    assertThat(folder.resolve("orders")).doesNotExist();
  }
}
