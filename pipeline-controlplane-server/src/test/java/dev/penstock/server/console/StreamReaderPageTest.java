package dev.penstock.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamReaderPageTest extends ConsoleTestBase {
  @Test
  void aBatchRunShowsWhatItPinnedAndTheStepsBehindThat(@TempDir Path files) throws IOException {
    Instant midnight = Instant.parse("2026-07-04T00:00:00Z");
    Path stream =
        Files.writeString(
            files.resolve("stream.yaml"),
            "owner: case-team\n" + ScriptedStream.YAML.replace("cases", "pinned"));
    ScriptedStream writer = ScriptedStream.started(scene.served.direct(), Definition.load(stream));
    writer.commit(writer.next(midnight, midnight.minusSeconds(1)));
    Definition daily =
        Definition.builder("pinning", "case-team").input(Input.of("silver.pinned")).build();
    String runId =
        scene
            .runtime
            .execute(RunRequest.builder(daily).date(ConsoleScenario.DAY).build(), run -> {})
            .run()
            .runId();
    writer.commit(writer.next(midnight, midnight.minusSeconds(1)));

    assertThat(reader().open("/runs/" + runId).text())
        .contains(
            "Steps behind silver.pinned",
            "with the watermark at 2026-07-04T00:00:00Z",
            "0:0-1",
            "A late row",
            "raw 0:1");
  }
}
