package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.crash.CrashTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Tables of the {@link Lake}, for workers that start no Spark session. */
public final class IcebergTables implements CrashTables {
  public IcebergTables() {
    Lake.configure();
  }

  @Override
  public SinkFixture open(Path folder) {
    return new IcebergFixture(folder);
  }

  @Override
  public Output existing(Path folder, String asset) {
    return Output.of(asset).icebergTable(Lake.name(folder, asset));
  }

  @Override
  public void insert(Run run, String asset, List<String> rows) throws IOException {
    Lake.stage(run, asset, rows);
  }

  @Override
  public boolean hasEngine() {
    return false;
  }

  @Override
  public void watchCommits(Runnable before) {
    WatchedCatalog.BEFORE.set(before);
  }
}
