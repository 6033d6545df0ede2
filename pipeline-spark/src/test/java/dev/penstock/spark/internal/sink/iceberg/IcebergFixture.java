package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.testkit.SinkFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Tables of the {@link Lake} that Spark stages to, and Iceberg's own reader reads. */
record IcebergFixture(Path folder) implements SinkFixture {
  @Override
  public Output output(String asset) {
    Lake.create(
        Lake.name(folder, asset),
        Lake.ORDERS,
        Lake.BY_DAY,
        Map.of("commit.retry.num-retries", "20"));
    return Output.of(asset).icebergTable(Lake.name(folder, asset));
  }

  @Override
  public boolean takesSeveralOutputs() {
    return false;
  }

  @Override
  public Map<String, String> variables() {
    return Lake.variables();
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) {
    SparkAssets.write(run, asset, FilesFixture.frame(rows));
  }

  @Override
  public List<String> read(String asset) {
    return Lake.read(Lake.name(folder, asset));
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    String name = Lake.name(folder, asset);
    return Lake.refs(name, SinkRefs.STAGE).size() + Lake.refs(name, SinkRefs.SEALED).size();
  }

  @Override
  public void close() {}
}
