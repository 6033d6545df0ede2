package dev.penstock.testkit.sink;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.SinkFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Topics whose spool folder a worker finds in a variable. */
record TopicFixture(Path spool) implements SinkFixture {
  @Override
  public Output output(String asset) {
    return Output.of(asset).sink("topic").table(asset).option("compression", "none");
  }

  @Override
  public Map<String, String> variables() {
    return Map.of("SPOOL", spool.toString());
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) throws IOException {
    Files.writeString(
        run.output(asset).directory().resolve("rows.csv"),
        "day,id,note\n" + String.join("\n", rows));
  }

  @Override
  public List<String> read(String asset) {
    return TopicSink.topic(spool.resolve(asset)).lines;
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    return TopicSink.topic(spool.resolve(asset)).staged.size();
  }

  @Override
  public void close() {}
}
