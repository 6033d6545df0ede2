package dev.penstock.testkit.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Makes the late and repeated calls of a worker that froze or crashed, directly on the sink. */
@SuppressWarnings("NullAway.Init") // JUnit calls publishOnce before any test.
public abstract class SinkFencingCases extends SinkTestBase {
  private static final AssetSlot WHOLE = AssetSlot.whole(ASSET);

  private Definition.Builder whole;
  private AssetLayout layout;
  private Sink direct;

  protected SinkFencingCases(
      Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores, sinks);
  }

  @BeforeEach
  void publishOnce() {
    whole = assumeTaken(sink.output(ASSET));
    assertExit(run(whole, 1, stages(row(1, 1, "first"))), ExitCode.OK);
    layout = layout();
    direct = openDirectly(layout);
  }

  @Test
  void aLateOrRepeatedCallLeavesTheNewestPublicationShown() throws IOException {
    Sink.Marker older = marker();
    assertExit(run(whole, 2, stages(row(2, 1, "second"))), ExitCode.OK);
    Sink.Marker newer = marker();

    if (direct instanceof VersionedSink versions) {
      try (Closeable lock = versions.lock(layout)) {
        versions.show(layout, WHOLE, newer);
        versions.show(layout, WHOLE, older);
      }
      assertThat(versions.delete(layout, WHOLE, newer.version()))
          .as("deleted what is shown")
          .isFalse();
    } else if (direct instanceof InPlaceSink table) {
      assertThat(table.apply(change(newer))).isEqualTo(InPlaceSink.Outcome.APPLIED);
      assertThat(table.abandon(change(newer))).isEqualTo(InPlaceSink.Outcome.APPLIED);
      assertThat(table.apply(change(older))).isEqualTo(InPlaceSink.Outcome.PASSED_BY);
    }
    direct.discard(layout, newer.version());

    assertThat(newer.reach()).as("the marker's reach").isPresent();
    assertThat(marker()).isEqualTo(newer);
    assertThat(sink.read(ASSET)).containsExactly(row(2, 1, "second"));
  }

  @Test
  void anAttemptWhoseStagingWasDiscardedPublishesNothing() throws IOException {
    PausedLaunch running = pause(another(whole, 2), stages(row(2, 1, "lost")));
    assertThat(direct.stagedVersions(layout)).hasSize(1);

    for (String version : direct.stagedVersions(layout)) {
      direct.discard(layout, version);
      direct.discard(layout, version);
    }

    assertThat(running.finish().run().publication()).isEqualTo(Publication.NONE);
    assertThat(sink.read(ASSET)).containsExactly(row(1, 1, "first"));
  }

  @Test
  void anAbandonedPublicationIsNeverApplied() throws IOException {
    assumeTrue(layout.isInPlace(), "the sink keeps versions");
    InPlaceSink table = (InPlaceSink) direct;
    List<PendingChange> changes = decided(whole, 2, stages(row(2, 1, "abandoned")));

    assertThat(table.abandon(changes)).isEqualTo(InPlaceSink.Outcome.VOID);
    assertThat(table.apply(changes)).isEqualTo(InPlaceSink.Outcome.VOID);

    assertThat(table.voidSlots(layout, List.of(WHOLE))).containsExactly(WHOLE);
    assertThat(sink.read(ASSET)).containsExactly(row(1, 1, "first"));
  }

  private Sink.Marker marker() throws IOException {
    return Objects.requireNonNull(
        direct.markers(layout, List.of(WHOLE)).get(WHOLE), "the slot has no marker");
  }

  private List<PendingChange> change(Sink.Marker marker) {
    return List.of(
        new UnappliedPublication.AssetChange(
            layout, new TreeMap<>(Map.of(WHOLE, marker)), Optional.empty()));
  }
}
