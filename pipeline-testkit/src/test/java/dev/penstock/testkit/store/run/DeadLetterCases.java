package dev.penstock.testkit.store.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Cases that show that rejected records are counted, kept out of the store, and replayed only once.
 */
public abstract class DeadLetterCases extends StoreTestBase {
  private static final String CONTENT = "canary-31b,\"two\nlines\" \u00e9";

  @Test
  void rejectedRecordsAreCountedAndQuarantinedAndTheRestIsPublished() {
    Definition.Builder tolerant =
        pipeline("orders").output(daily(ASSET).contract(contract())).maxRejected(2);

    RunResult result = run(tolerant, 3, rejects(3, 2, writes("id,note\n1,a\n")));

    assertExit(result, ExitCode.OK);
    assertThat(result.run().progress())
        .isEqualTo(Map.of("records.read", 3L, "records.written", 1L, "records.rejected", 2L));
    assertThat(Path.of(result.run().deadLetterFile().orElseThrow()))
        .content(UTF_8)
        .hasLineCount(2)
        .contains("line 1", "no date");
    assertThat(result.summary() + result.run().toJson() + store.audit().list(100))
        .doesNotContain("canary", "no date");
  }

  @Test
  void oneRejectTooManyFailsTheRunEvenIfTheJobSwallowsThatAndKeepsTheEvidence() {
    Job swallowing =
        run ->
            assertThatThrownBy(() -> rejects(9, 3, writes("x")).run(run))
                .isInstanceOf(JobFailure.class);

    RunResult result = run(orders().maxRejected(2), 3, swallowing);

    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary())
        .contains("BAD_DATA: The job rejected 3 records, and dead_letters allows 2.");
    assertThat(Path.of(result.run().deadLetterFile().orElseThrow())).content(UTF_8).hasLineCount(3);
  }

  @Test
  void aShareIsComparedExactly() {
    assertExit(
        run(orders().maxRejectedPercent(0.1), 1, rejects(1_000, 1, writes("x"))), ExitCode.OK);
    assertExit(
        run(orders().maxRejectedPercent(0.1), 2, rejects(999, 1, writes("x"))), ExitCode.FAILED);
    assertThat(run(orders().maxRejectedPercent(50), 3, rejects(0, 1, writes("x"))).summary())
        .contains("records().read(");
    assertThat(run(orders(), 4, rejects(1, 1, writes("x"))).summary())
        .contains("has no dead_letters");
  }

  @Test
  void theLettersOfAnAttemptThatFailedOrWasLostAreDeleted() throws IOException {
    Definition.Builder tolerant = orders().maxRejected(9);
    fixture.setTime(NOON);
    run(tolerant, 3, rejects(1, 1, fails(FailureClass.TRANSIENT)));
    closing(
        new PausedLaunch(
            withoutHeartbeats(), request(tolerant, 3).build(), rejects(1, 1, run -> {})));
    fixture.setTime(NOON.plus(LEASE));

    RunResult third = run(tolerant, 3, rejects(1, 1, writes("x")));

    try (Stream<Path> files = Files.walk(folder.resolve("home/dead-letters"))) {
      assertThat(files.filter(Files::isRegularFile).map(Path::toString))
          .containsExactly(third.run().deadLetterFile().orElseThrow());
    }
  }

  @Test
  void deadLettersAreReplayedOnceAndOnlyToAJobThatReadsThem() {
    Definition.Builder sync = pipeline("sync").maxRejected(9);
    String source = run(sync, 3, rejects(2, 2, run -> {})).run().runId();
    RunRequest replay = RunRequest.builder(sync.build()).replay(source).build();
    List<String> seen = new ArrayList<>();
    Job reads =
        run ->
            run.records()
                .replayed()
                .forEach(letter -> seen.add(letter.position() + letter.content()));

    assertThat(runtime.execute(replay, run -> {}).summary()).contains("the job did not read");
    assertExit(runtime.execute(replay, reads), ExitCode.OK);
    assertThat(runtime.execute(replay, reads).wasExecuted()).isFalse();
    RunRequest twice = RunRequest.builder(sync.build()).replay(source).reprocess("again").build();
    assertThatThrownBy(() -> runtime.execute(twice, reads)).hasMessageContaining("added twice");

    assertThat(seen).containsExactly("line 0" + CONTENT, "line 1" + CONTENT);
  }

  @Test
  void aReplayThatWouldLoseOrDoubleRowsIsRefused() {
    Definition.Builder replacing = orders().maxRejected(1);
    String published = run(replacing, 1, rejects(1, 1, writes("x"))).run().runId();
    String failed = run(replacing, 2, rejects(2, 2, writes("x"))).run().runId();

    assertThatThrownBy(
            () -> runtime.execute(request(replacing, 1).replay(published).build(), run -> {}))
        .hasMessageContaining("would be replaced by those records alone");
    assertThatThrownBy(
            () -> runtime.execute(request(replacing, 2).replay(failed).build(), run -> {}))
        .hasMessageContaining("it was not published");
  }

  @Test
  void aFileThatWasMendedByHandIsReadOrItsFaultIsNamed() throws IOException {
    Definition.Builder sync = pipeline("sync").maxRejected(9);
    RunRecord source = run(sync, 3, rejects(1, 1, run -> {})).run();
    Path file = Path.of(source.deadLetterFile().orElseThrow());
    RunRequest replay = RunRequest.builder(sync.build()).replay(source.runId()).build();
    List<String> seen = new ArrayList<>();
    Job reads = run -> seen.addAll(run.records().replayed().map(DeadLetter::content).toList());

    Files.writeString(file, "{\"content\": \"a\"}\n{\"content\": canary}\n");
    assertThat(runtime.execute(replay, reads).summary())
        .contains("line 2 is not JSON")
        .doesNotContain("canary");

    Files.writeString(
        file, "\r\n{\r\n  \"content\": \"\u00e9\"\r\n}\r\n\r\n", StandardCharsets.UTF_16);
    assertExit(runtime.execute(replay, reads), ExitCode.OK);
    assertThat(seen).containsExactly("\u00e9");
  }

  private static Job rejects(int read, int rejected, Job then) {
    return run -> {
      run.records().read(read);
      IntStream.range(0, rejected)
          .forEach(i -> run.records().reject("line " + i, "no date", CONTENT));
      then.run(run);
    };
  }
}
