package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cases that show that only one store may publish to a location, even to a new partition. */
public abstract class LocationCases extends StoreTestBase {
  @Test
  void nothingIsPublishedIntoABareMountPoint() throws IOException {
    Path lake = folder.resolve("lake");
    Definition.Builder mounted =
        pipeline("orders").output(daily(ASSET).location(lake.resolve("orders")));
    run(mounted, 1, writes("first"));
    Files.move(lake, folder.resolve("disk"));
    Files.createDirectory(lake);

    for (RunRequest request :
        List.of(request(mounted, 2).build(), request(mounted, 1).reprocess("routine").build())) {
      RunResult stopped = runtime.execute(request, writes("lost"));
      assertExit(stopped, ExitCode.FAILED);
      assertThat(stopped.summary()).contains("CONFLICT", "Mount its disk");
    }

    assertThat(lake).isEmptyDirectory();
  }

  @Test
  void aBareMountPointIsNoticedAlsoIfTheOnlyPublicationWasNeverLinked() throws IOException {
    assertThatThrownBy(
            () -> dyingAfter("decide").execute(request(orders(), 1).build(), writes("first")))
        .hasMessage("died");
    Files.move(location(ASSET), folder.resolve("disk"));

    assertThat(run(orders(), 2, writes("lost")).summary()).contains("CONFLICT", "Mount its disk");
  }

  @Test
  void anotherStoreCannotAddAPartition() throws IOException {
    run(orders(), 1, writes("ours"));
    PipelineRuntime other = runtime(closing(closing(newStore("other")).connect())).build();

    RunResult stopped = other.execute(request(orders(), 2).build(), writes("theirs"));

    assertThat(stopped.summary()).contains("CONFLICT", "another store");
    assertThat(onDisk(ASSET)).containsExactly("ours");
    assertExit(run(orders(), 2, writes("next")), ExitCode.OK);
  }

  @Test
  void aRecoveryOnACopyOfTheStoreLeavesALiveRunAlone() throws IOException {
    fixture.setTime(NOON);
    run(orders(), 1, writes("first"));
    PausedLaunch live = pause(request(orders(), 2).build(), writes("live"));
    StoreFixture drill = closing(newStore("drill"));
    ControlPlane copy = copyTo(drill);
    drill.setTime(NOON.plus(Duration.ofHours(1)));

    assertThat(runtime(copy).build().recover()).hasSize(1);

    assertExit(live.finish(), ExitCode.OK);
    assertThat(visible(ASSET, 2)).contains("live");
  }

  @Test
  void onceACopyHasPublishedTheStoreThatItWasMadeFromStops() throws IOException {
    run(orders(), 1, writes("first"));
    PipelineRuntime moved = runtime(copyTo(closing(newStore("moved")))).build();
    assertExit(moved.execute(request(orders(), 2).build(), writes("second")), ExitCode.OK);

    assertThat(run(orders(), 3, writes("stale")).summary()).contains("CONFLICT", "assets adopt");

    assertThat(onDisk(ASSET)).containsExactlyInAnyOrder("first", "second");
  }

  private ControlPlane copyTo(StoreFixture target) {
    Path export = folder.resolve("copy.jsonl");
    store.maintenance().exportTo(export);
    ControlPlane copy = closing(target.connect());
    copy.maintenance().importFrom(export);
    return copy;
  }
}
