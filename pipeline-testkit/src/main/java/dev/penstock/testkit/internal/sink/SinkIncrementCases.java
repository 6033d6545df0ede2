package dev.penstock.testkit.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * A sink that takes appends or merges applies each once, and keeps the job's cursor with the rows.
 */
public abstract class SinkIncrementCases extends SinkTestBase {
  protected SinkIncrementCases(
      Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores, sinks);
  }

  @Test
  void anAppendThatIsAppliedAgainAddsItsRowsOnce() throws IOException {
    Definition.Builder appending = assumeTaken(sink.output(ASSET).append());
    List<PendingChange> changes = decided(appending, 1, nextRow());
    AssetLayout layout = (AssetLayout) changes.get(0).destination();
    IncrementalSink table = (IncrementalSink) openDirectly(layout);
    assertThat(sink.read(ASSET)).isEmpty();

    assertThat(table.apply(changes)).isEqualTo(InPlaceSink.Outcome.APPLIED);
    runtime.recover();

    assertThat(table.checkpoint(layout)).isEqualTo(changes.get(0).checkpoint());
    assertThat(sink.read(ASSET)).containsExactly(row(1, 1, "added"));
    assertThat(sink.unpublished(ASSET, store)).isZero();
  }

  @Test
  void aRestoredStoreGoesOnFromTheCursorThatTheSinkKept() {
    Definition.Builder appending = assumeTaken(sink.output(ASSET).append());
    run(appending, 1, nextRow());
    Runnable restore = fixture.backUp();
    run(appending, 2, nextRow());
    reconnectAfter(restore);

    runtime.adopt(AdoptionRequest.of(ASSET, "restored"));

    assertExit(run(appending, 3, nextRow()), ExitCode.OK);
    assertThat(sink.read(ASSET))
        .containsExactlyInAnyOrder(row(1, 1, "added"), row(1, 2, "added"), row(1, 3, "added"));
  }

  @Test
  void aMergeReplacesTheRowsWithItsKeysAndAddsTheRest() {
    Definition.Builder merging =
        assumeTaken(sink.output(ASSET).merge("id").columns("day", "id", "note"));
    run(merging, 1, stages(row(1, 1, "kept"), row(1, 2, "old")));

    assertExit(run(merging, 2, stages(row(1, 2, "new"), row(1, 3, "new"))), ExitCode.OK);

    assertThat(sink.read(ASSET))
        .containsExactlyInAnyOrder(row(1, 1, "kept"), row(1, 2, "new"), row(1, 3, "new"));
  }

  /** Stages the row whose id follows the cursor, and moves the cursor to it. */
  private Job nextRow() {
    return run -> {
      int id = run.state().get("cursor").map(Integer::parseInt).orElse(0) + 1;
      stages(row(1, id, "added")).run(run);
      run.state().put("cursor", Integer.toString(id));
    };
  }
}
