package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cases that show that each asset has one producer, one layout and one store. */
public abstract class OwnershipCases extends StoreTestBase {
  @Test
  void aSecondProducerIsRefusedUntilTheAssetIsTransferred() {
    run(orders(), 3, writes("first"));
    PausedLaunch outgoing = pause(request(orders(), 4).build(), writes("outgoing"));
    Definition.Builder rival = pipeline("rival").output(daily(ASSET));
    assertThatThrownBy(() -> run(rival, 3, writes("rival")))
        .hasMessageStartingWith("Cannot publish gold.orders from rival: it is produced by orders.");
    assertThat(store.runs().list("rival", 1)).isEmpty();

    store.assets().transfer(ASSET, "rival", "new team");
    store.assets().transfer(ASSET, "rival", "new team");

    assertExit(run(rival, 3, writes("rival")), ExitCode.OK);
    assertExit(outgoing.finish(), ExitCode.FAILED);
    assertThat(visible(ASSET, 4)).isEmpty();
    assertThat(actions(ASSET)).containsOnlyOnce("asset.transferred");
  }

  @Test
  void theLayoutMayChangeUntilTheFirstPublication() {
    run(pipeline("orders").output(Output.of(ASSET)), 3, fails(FailureClass.CONFIG_OR_BUG));
    assertExit(run(orders(), 3, writes("fixed")), ExitCode.OK);

    for (Definition.Builder changed :
        List.of(
            pipeline("orders").output(Output.of(ASSET)),
            pipeline("orders").output(Output.of(ASSET).partitionKey("date")),
            pipeline("orders").output(daily(ASSET).location(folder.resolve("elsewhere"))),
            orders().grain(Grain.WEEK),
            orders().timezone(ZoneId.of("Asia/Singapore")))) {
      assertThatThrownBy(() -> run(changed, 4, writes("changed")))
          .hasMessageContaining("it was first published");
    }
  }

  @Test
  void locationsNeverOverlap() {
    Definition.Builder inner =
        pipeline("inner").output(daily("inner").location(location(ASSET).resolve("inner")));
    PausedLaunch early = pause(request(inner, 3).build(), writes("inner"));
    run(orders(), 3, writes("outer"));

    RunResult late = early.finish();
    assertExit(late, ExitCode.FAILED);
    assertThat(late.summary()).contains("that overlaps");
    assertThatThrownBy(() -> run(inner, 4, writes("inner"))).hasMessageContaining("that overlaps");
    assertExit(
        run(pipeline("beside").output(daily(ASSET + "2")), 3, writes("beside")), ExitCode.OK);
  }

  @Test
  void aStoreRestoredFromAnOlderBackupStopsTheSlotsThatMovedOn() throws IOException {
    Definition.Builder brief = pipeline("orders").output(daily(ASSET).retain(1, Duration.ZERO));
    run(brief, 3, writes("before"));
    Runnable restore = fixture.backUp();
    runtime.execute(another(brief, 3), writes("after"));
    reconnectAfter(restore);

    for (RunRequest request : List.of(request(brief, 3).build(), another(brief, 3))) {
      RunResult stopped = runtime.execute(request, writes("restored"));
      assertExit(stopped, ExitCode.FAILED);
      assertThat(stopped.summary())
          .contains("restored from an older backup", "Nothing was deleted");
    }
    assertThat(latestRun().publication()).isEqualTo(Publication.NONE);
    RunResult reader = run(pipeline("report").input(Input.of(ASSET)), 3, run -> {});
    assertThat(reader.summary()).contains("CONFLICT", "restored from an older backup");
    runtime.recover();
    assertThat(read(location(ASSET).resolve("current/" + day(3)))).contains("after");
    runtime.adopt(AdoptionRequest.of(ASSET, "restored"));
    assertExit(run(brief, 4, writes("next")), ExitCode.OK);
    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("after", "next");
  }

  @Test
  void aLocationThatHasGoneStopsItsSlotsUntilTheyAreReprocessed() throws IOException {
    run(orders(), 3, writes("published"));
    Files.move(location(ASSET), folder.resolve("unmounted"));

    for (RunRequest request :
        List.of(
            request(orders(), 3).build(),
            another(orders(), 3),
            another(pipeline("report").input(Input.of(ASSET)), 3))) {
      RunResult stopped = runtime.execute(request, writes("lost"));
      assertExit(stopped, ExitCode.FAILED);
      assertThat(stopped.summary()).contains("Mount its disk");
    }

    runtime.execute(request(orders(), 3).reprocess("wiped").build(), writes("rebuilt"));
    assertThat(visible(ASSET, 3)).contains("rebuilt");
  }

  @Test
  void aRunCannotPublishOverWhatAnotherStorePublishedMeanwhile() throws IOException {
    PausedLaunch ours = pause(request(orders(), 3).build(), writes("ours"));
    ControlPlane other = closing(closing(newStore("other")).connect());
    runtime(other).build().execute(request(orders(), 3).build(), writes("theirs"));

    RunResult result = ours.finish();

    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary()).contains("CONFLICT", "another store writes there");
    assertThat(onDisk(ASSET)).containsExactly("theirs");
  }
}
