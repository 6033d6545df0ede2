package dev.penstock.testkit.sink;

import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import java.nio.file.Path;

class TopicSinkContractTest extends SinkContract {
  @Override
  protected SinkFixture newSink(Path folder) {
    return new TopicFixture(folder.resolve("spool"));
  }
}
