package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file of dead letters that has lost some does not use up its run's one replay. */
class TruncatedDeadLettersTest extends StoreTestBase {
  TruncatedDeadLettersTest() {
    super(SqliteFixture::new);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aFileThatLacksLettersIsRefusedUntilTheyAreBack(int kept) throws IOException {
    Definition.Builder sync = pipeline("sync").maxRejected(9);
    Job rejects = run -> List.of("a", "b").forEach(row -> run.records().reject(row, "odd", row));
    RunRecord source = run(sync, 3, rejects).run();
    Path file = Path.of(source.deadLetterFile().orElseThrow());
    List<String> whole = Files.readAllLines(file);
    RunRequest replay = RunRequest.builder(sync.build()).replay(source.runId()).build();
    Job reads = run -> run.records().read(run.records().replayed().count());

    Files.write(file, whole.subList(0, kept));
    RunResult refused = runtime.execute(replay, reads);
    Files.write(file, whole);

    assertExit(refused, ExitCode.FAILED);
    assertThat(refused.summary()).contains("it holds " + kept, "and its run rejected 2");
    assertThat(runtime.execute(replay, reads).run().progress()).containsEntry("records.read", 2L);
  }
}
