package dev.penstock.boundary.internal.sink.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectorySinkTest {
  private static final AssetSlot FIRST = AssetSlot.of("orders", new Partition("day", "2026-07-01"));
  private static final AssetSlot SECOND =
      AssetSlot.of("orders", new Partition("day", "2026-07-02"));

  private final DirectorySink sink = new DirectorySink();

  @TempDir Path folder;

  @Test
  void sealingSortsFilesIntoTheirPartitionsAndMakesThemReadOnly() throws IOException {
    stage("v1", "day=2026-07-01/a/b.csv", "day=2026-07-02/c.csv", "_SUCCESS");

    List<Sink.Sealed> sealed = sink.seal(layout(), "v1", List.of(FIRST, SECOND), false);

    assertThat(sealed)
        .extracting(version -> List.copyOf(version.files().keySet()))
        .containsExactly(List.of("a/b.csv"), List.of("c.csv"));
    assertThat(Files.getPosixFilePermissions(Path.of(sealed.get(1).storageRef()).resolve("c.csv")))
        .doesNotContain(PosixFilePermission.OWNER_WRITE);
  }

  @Test
  void aFileInNoneOfSeveralPartitionsIsRefused() throws IOException {
    stage("v1", "all.csv");

    assertThatThrownBy(() -> sink.seal(layout(), "v1", List.of(FIRST, SECOND), false))
        .hasMessageContaining("'all.csv' is in none");
  }

  @Test
  void aSymbolicLinkIsRefusedAndAHardLinkIsCopied() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside.csv"), "checked");
    Files.createSymbolicLink(stage("v1").resolve("a.csv"), outside);
    Files.createLink(stage("v2").resolve("a.csv"), outside);

    assertThatThrownBy(() -> sink.seal(layout(), "v1", List.of(FIRST), false))
        .hasMessageContaining("'a.csv' is a link");
    Path version = Path.of(sink.seal(layout(), "v2", List.of(FIRST), false).get(0).storageRef());
    sink.discard(layout(), "v1");
    Files.writeString(outside, "changed");
    assertThat(version.resolve("a.csv")).hasContent("checked");
  }

  @Test
  void anOlderGenerationIsNotShownOverANewerOne() throws IOException {
    publish("v2", 2);
    publish("v1", 1);

    assertThat(current()).hasContent("v2");
    assertThat(sink.markers(layout(), List.of(FIRST)))
        .containsEntry(FIRST, new Sink.Marker("store", 2, "v2", Optional.empty()));
  }

  @Test
  void whatReadersAreShownIsNeverDeleted() throws IOException {
    publish("v1", 1);
    publish("v2", 2);

    sink.discard(layout(), "v2");
    assertThat(sink.delete(layout(), FIRST, "v2")).isFalse();
    assertThat(sink.delete(layout(), FIRST, "v1")).isTrue();

    assertThat(current()).hasContent("v2");
    assertThat(folder.resolve("asset/versions/v1")).doesNotExist();
  }

  @Test
  void theLinkWorksWhereverTheFolderIsMounted() throws IOException {
    publish("v1", 1);

    Path moved = Files.move(folder.resolve("asset"), folder.resolve("mount"));

    assertThat(moved.resolve("current/day=2026-07-01/a.csv")).hasContent("v1");
  }

  @Test
  void aUsersFolderInThePlaceOfTheLinkIsNamedAndKept() throws IOException {
    Files.writeString(Files.createDirectories(current().getParent()).resolve("a.csv"), "mine");

    assertThatThrownBy(() -> publish("v1", 1)).hasMessageContaining("move it aside");
    assertThat(current()).hasContent("mine");
  }

  private Path stage(String version, String... files) throws IOException {
    Path staging = Path.of(sink.stage(layout(), version));
    for (String file : files) {
      Files.createDirectories(staging.resolve(file).getParent());
      Files.writeString(staging.resolve(file), version);
    }
    return staging;
  }

  private void publish(String version, long generation) throws IOException {
    stage(version, "a.csv");
    sink.seal(layout(), version, List.of(FIRST), false);
    try (Closeable lock = sink.lock(layout())) {
      sink.show(layout(), FIRST, new Sink.Marker("store", generation, version, Optional.empty()));
    }
  }

  private Path current() {
    return folder.resolve("asset/current/day=2026-07-01/a.csv");
  }

  private AssetLayout layout() {
    return new AssetLayout(
        "orders",
        "directory",
        folder.resolve("asset").toString(),
        Optional.empty(),
        Optional.of("day"),
        new PartitionTimeline(Grain.DAY, ZoneOffset.UTC),
        DatasetName.ofLocation(folder.toString()),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
