package dev.penstock.spark;

import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("long")
class HadoopSinkContractTest extends SinkContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }

  @Override
  protected SinkFixture newSink(Path folder) {
    return new FilesFixture("file:" + folder.resolve("lake"));
  }
}
