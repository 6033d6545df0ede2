package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Cases for output that waits for an approval or for its link. It is verified before readers get
 * it, and it expires.
 */
public abstract class WaitingOutputCases extends StoreTestBase {
  @Test
  void aFileThatChangedWhileBlockedIsRefusedByWhoeverWouldLinkIt() throws IOException {
    run(checked(), 3, writes(GOOD));
    RunRequest request = another(checked(), 3);
    RunRecord blocked = runtime.execute(request, writes(REPEATED)).run();
    forge(blocked);
    approveWithoutTheDisk(blocked);
    assertThat(visible(ASSET, 3)).contains(GOOD);

    RunResult result = runtime.execute(request, writes("unused"));

    assertExit(result, ExitCode.FAILED);
    assertThat(result.run().publication()).isEqualTo(Publication.VOID);
    assertThat(result.run().failure().orElseThrow().message())
        .contains("no longer what was checked", "data.csv");
    assertThat(visible(ASSET, 3)).contains(GOOD);
    assertThat(onDisk(ASSET)).containsExactly(GOOD);
  }

  @Test
  void wholeFilesThatWereApprovedElsewhereAreShownByTheNextRecovery() throws IOException {
    approveWithoutTheDisk(run(checked(), 3, writes(REPEATED)).run());

    runtime.recover();

    assertThat(latestRun().publication()).isEqualTo(Publication.PUBLISHED);
    assertThat(visible(ASSET, 3)).contains(REPEATED);
  }

  @Test
  void anApprovedFolderThatIsLostIsGivenUpByAReprocess() throws IOException {
    approveWithoutTheDisk(run(checked(), 3, writes(REPEATED)).run());
    Files.move(location(ASSET), folder.resolve("lost"));
    assertExit(run(checked(), 3, writes(GOOD)), ExitCode.RETRYABLE);

    RunResult givenUp =
        runtime.execute(request(checked(), 3).reprocess("lost").build(), writes(GOOD));

    assertThat(givenUp.run().publication()).isEqualTo(Publication.VOID);
    assertExit(run(checked(), 3, writes(GOOD)), ExitCode.OK);
  }

  @Test
  void aFileThatChangedBetweenACrashAndItsLinkIsNeverShown() throws IOException {
    assertThatThrownBy(
            () -> dyingAfter("decide").execute(request(checked(), 3).build(), writes(GOOD)))
        .hasMessage("died");
    forge(latestRun());

    assertThatThrownBy(runtime::recover).hasMessageContainingAll("data.csv", "invalidated");

    assertThat(read(location(ASSET).resolve("current/" + day(3)))).isEmpty();
    assertExit(run(checked(), 3, writes(GOOD)), ExitCode.OK);
    assertThat(visible(ASSET, 3)).contains(GOOD);
  }

  @Test
  void blockedVersionsThatLaterLaunchesReplacedFallUnderRetain() throws IOException {
    Definition.Builder brief =
        pipeline("orders").output(daily(ASSET).contract(contract()).retain(1, Duration.ZERO));
    String otherDay = run(brief, 2, writes(REPEATED + "2,c\n")).run().runId();
    String first = run(brief, 3, writes(REPEATED)).run().runId();
    IntStream.range(0, 3).forEach(again -> run(brief, 3, writes(REPEATED)));
    assertThat(onDisk(ASSET)).hasSize(2);

    run(brief, 3, writes(GOOD));

    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder(GOOD, REPEATED + "2,c\n");
    assertThat(store.runs().find(first).orElseThrow().publication())
        .isEqualTo(Publication.SUPERSEDED);
    assertThatThrownBy(() -> as("bo").approve(first, "late"))
        .hasMessageContainingAll("withdrawn", "retain");
    assertThat(store.approvals().pending(5))
        .extracting(Approval::subject)
        .containsExactly(otherDay);
  }

  @Test
  void aVersionStaysUntilItsDeliveryEnds() throws IOException {
    fixture.setTime(NOON);
    Definition.Builder delivering =
        pipeline("orders")
            .output(daily(ASSET).retain(1, Duration.ZERO))
            .afterPublish(List.of("true"), true);
    assertThatThrownBy(
            () ->
                dyingAfter("beginDelivery")
                    .execute(request(delivering, 3).build(), writes("being read")))
        .hasMessage("died");

    runtime.execute(another(delivering, 3), writes("newer"));
    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("being read", "newer");

    fixture.setTime(NOON.plus(LEASE));
    runtime.recover();
    assertThat(onDisk(ASSET)).containsExactly("newer");
  }

  @Test
  void aDeliveryIsNotOverUntilTheProcessesThatItStartedAre() throws IOException {
    Path sent = folder.resolve("sent");
    String upload = "(sleep 0.3; cp \"$PIPELINE_OUTPUT_DIR/data.csv\" \"$0\") &";

    assertExit(
        run(
            orders().afterPublish(List.of("sh", "-c", upload, sent.toString()), false),
            3,
            writes("whole")),
        ExitCode.OK);

    assertThat(sent).hasContent("whole");
  }

  private void approveWithoutTheDisk(RunRecord blocked) throws IOException {
    Path away = Files.move(location(ASSET), folder.resolve("unmounted"));
    as("bo").approve(blocked.runId(), "harmless");
    Files.move(away, location(ASSET));
    assertThat(store.runs().find(blocked.runId()).orElseThrow().publication())
        .isEqualTo(Publication.PUBLISHING);
  }

  /** Changes one character, and leaves the size and the time as they were. */
  private static void forge(RunRecord run) throws IOException {
    Path file = Path.of(run.outputs().get(0).storageRef(), "data.csv");
    FileTime time = Files.getLastModifiedTime(file);
    assertThat(file.toFile().setWritable(true)).isTrue();
    Files.writeString(file, Files.readString(file).replace('a', 'z'));
    Files.setLastModifiedTime(file, time);
  }
}
