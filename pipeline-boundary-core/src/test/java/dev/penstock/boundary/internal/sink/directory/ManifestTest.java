package dev.penstock.boundary.internal.sink.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.spi.sink.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the directory sink records of a location and of a version, and what it notices later. */
class ManifestTest {
  private static final AssetSlot DAY = AssetSlot.of("orders", new Partition("day", "2026-07-01"));
  private static final String SHA_256_OF_ABC =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  private static final Instant LONG_AGO = Instant.parse("2026-07-02T03:04:05.678Z");

  private final DirectorySink sink = new DirectorySink();

  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theManifestHasEachFilesDigestAndIsOutOfTheReadersSight(boolean copy) throws IOException {
    stage("a.csv");

    Sink.Sealed sealed = sink.seal(layout(), "v1", List.of(DAY), copy).get(0);

    assertThat(manifest())
        .hasContent("penstock manifest 1\nsha256:" + SHA_256_OF_ABC + " 3 a.csv\n");
    assertThat(sealed.fingerprint())
        .isEqualTo(FileManifest.parse(Files.readString(manifest())).digest());
    assertThat(DurableFiles.names(root.resolve("versions"))).containsExactly("v1");
    assertThat(DurableFiles.names(root.resolve("versions/v1"))).containsExactly("day=2026-07-01");
    assertThat(DurableFiles.names(folder())).containsExactly("a.csv");
    assertThat(sink.describe(layout(), DAY, "v1")).isEqualTo(sealed);
  }

  @Test
  void changedMissingAndAddedFilesAreNamedWhateverTheirSizesAndTimes() throws IOException {
    Sink.Sealed sealed = sealed("changed", "kept", "linked", "sub/missing");
    assertThat(sink.findDamage(layout(), sealed)).isEmpty();

    FileTime before = Files.getLastModifiedTime(folder().resolve("changed"));
    Files.setLastModifiedTime(overwrite("changed", "abd"), before);
    Files.setLastModifiedTime(folder().resolve("kept"), FileTime.from(LONG_AGO));
    Files.move(folder().resolve("sub/missing"), folder().resolve("added"));
    Files.move(folder().resolve("linked"), folder().resolve("xyz"));
    Files.createSymbolicLink(folder().resolve("linked"), Path.of("xyz"));

    assertThat(sink.findDamage(layout(), sealed))
        .containsExactly(
            "added was added",
            "changed has changed",
            "linked has changed",
            "sub/missing is missing",
            "xyz was added");
  }

  @Test
  void aManifestCannotBeChangedToFitTheFiles() throws IOException {
    Sink.Sealed sealed = sealed("a.csv", "b.csv");

    Files.delete(folder().resolve("b.csv"));
    Files.write(manifest(), Files.readAllLines(manifest()).subList(0, 2));
    assertThat(sink.findDamage(layout(), sealed)).containsExactly("its manifest has changed");
    Files.write(manifest(), new byte[] {-1, 0});
    assertThat(sink.findDamage(layout(), sealed)).containsExactly("its manifest has changed");
    assertThatThrownBy(() -> sink.describe(layout(), DAY, "v1"))
        .hasMessageContaining("Restore its manifest");
    Files.delete(manifest());
    assertThat(sink.findDamage(layout(), sealed)).containsExactly("its manifest is missing");
  }

  @Test
  void aMissingFolderIsDamageAndAMissingDiskIsAnError() throws IOException {
    Sink.Sealed sealed = sealed("a.csv");

    DurableFiles.deleteTree(root.resolve("versions"));
    assertThat(sink.findDamage(layout(), sealed)).containsExactly("a.csv is missing");
    DurableFiles.deleteTree(root.resolve("_penstock"));
    assertThatThrownBy(() -> sink.findDamage(layout(), sealed))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void anyNameSurvivesTheManifestsText() throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    for (String name :
        List.of("a\nb", "a\r", " a ", "%000a", "\\$1", "\u0085\u2028", "\ud83d", "\ud83d\ude00")) {
      sizes.put(name, 1L);
    }
    byte[] stored = FileManifest.ofSizes(sizes).text().getBytes(UTF_8);

    assertThat(FileManifest.parse(new String(stored, UTF_8)).sizes()).isEqualTo(sizes);
    assertThat(sink.findDamage(layout(), sealed("a\nb", "c\\d %0041"))).isEmpty();
  }

  @Test
  void aWriteDuringTheChecksIsNoticedEvenBesideAFileDatedInTheFuture() throws IOException {
    Path staging = stage("a.csv", "b.csv");
    Files.setLastModifiedTime(staging.resolve("a.csv"), FileTime.from(LONG_AGO));
    Files.setLastModifiedTime(
        staging.resolve("b.csv"), FileTime.from(Instant.parse("2099-01-01T00:00:00Z")));
    List<Sink.Sealed> sealed = sink.seal(layout(), "v1", List.of(DAY), false);
    sink.requireUnchanged(layout(), sealed);

    overwrite("a.csv", "abd");

    assertThatThrownBy(() -> sink.requireUnchanged(layout(), sealed))
        .hasMessageContaining("its files changed after the job returned");
    sink.unstage(layout(), "v1");
    assertThatThrownBy(() -> sink.requireUnchanged(layout(), sealed))
        .isInstanceOf(JobFailure.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theManifestIsDeletedWithItsVersion(boolean retired) throws IOException {
    sealed("a.csv");

    if (retired) {
      assertThat(sink.delete(layout(), DAY, "v1")).isTrue();
    } else {
      sink.discard(layout(), "v1");
    }

    assertThat(root.resolve("_penstock/manifests")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStagingFolderThatWasWipedAndMadeAgainIsNotSealed(boolean byHand) throws IOException {
    Path staging = stage("first.csv");

    if (byHand) {
      DurableFiles.deleteTree(root.resolve("staging/v1"));
    } else {
      sink.discard(layout(), "v1");
    }
    Files.writeString(Files.createDirectories(staging).resolve("second.csv"), "abc");

    assertThatThrownBy(() -> sink.seal(layout(), "v1", List.of(DAY), true))
        .isInstanceOf(JobFailure.class)
        .hasMessageContaining("its staging folder was deleted while the job ran");
  }

  @Test
  void aJobMayRemoveItsOutputFolderAndMakeItAgain() throws IOException {
    Path staging = stage("first.csv");

    DurableFiles.deleteTree(staging);
    Files.writeString(Files.createDirectory(staging).resolve("second.csv"), "abc");

    assertThat(sink.seal(layout(), "v1", List.of(DAY), false).get(0).files())
        .containsOnlyKeys("second.csv");
  }

  @Test
  void aVersionOfFormatOneIsComparedByNamesSizesAndTheLastWrite() throws IOException {
    Map<String, Long> sizes = Map.of("a", 3L, "b", 3L, "c", 3L);
    Files.createDirectories(folder());
    for (String name : sizes.keySet()) {
      Files.setLastModifiedTime(
          Files.writeString(folder().resolve(name), "abc"), FileTime.from(LONG_AGO));
    }
    Files.writeString(
        Files.createDirectories(root.resolve("_penstock/markers")).resolve("day=2026-07-01"),
        "store=s\ngeneration=1\nversion=v1\n");
    Sink.Sealed sealed =
        new Sink.Sealed(
            DAY, folder().toString(), new TreeMap<>(sizes), Optional.empty(), LONG_AGO.toString());

    assertThat(sink.markers(layout(), List.of(DAY)))
        .containsEntry(DAY, new Sink.Marker("s", 1, "v1", Optional.empty()));
    assertThat(sink.describe(layout(), DAY, "v1")).isEqualTo(sealed);
    assertThat(sink.findDamage(layout(), sealed)).isEmpty();

    Files.setLastModifiedTime(overwrite("a", "abd"), FileTime.from(LONG_AGO.plusMillis(1)));
    overwrite("b", "abcd");
    Files.move(folder().resolve("c"), folder().resolve("d"));
    assertThat(sink.findDamage(layout(), sealed))
        .containsExactly(
            "b has changed", "c is missing", "d was added", "a was modified after it was sealed");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 1_783_036_800_000_000L})
  void aMarkerKeepsItsReach(long reach) throws IOException {
    sealed("a.csv");
    Sink.Marker marker = new Sink.Marker("store", 1, "v1", Optional.of(reach));

    sink.show(layout(), DAY, marker);

    assertThat(sink.markers(layout(), List.of(DAY))).containsEntry(DAY, marker);
  }

  @Test
  void aLocationKeepsItsLastOwnerAndAskingCreatesNothing() throws IOException {
    assertThat(sink.owner(layout())).isEmpty();
    assertThat(root).isEmptyDirectory();

    sink.setOwner(layout(), "first");
    sink.setOwner(layout(), "second");

    assertThat(sink.owner(layout())).contains("second");
  }

  private Path stage(String... files) throws IOException {
    Path staging = Path.of(sink.stage(layout(), "v1"));
    for (String file : files) {
      Files.createDirectories(staging.resolve(file).getParent());
      Files.writeString(staging.resolve(file), "abc");
    }
    return staging;
  }

  /** Seals these files, and returns what the store keeps of that. */
  private Sink.Sealed sealed(String... files) throws IOException {
    stage(files);
    Sink.Sealed sealed = sink.seal(layout(), "v1", List.of(DAY), false).get(0);
    return new Sink.Sealed(
        DAY, sealed.storageRef(), new TreeMap<>(), Optional.empty(), sealed.fingerprint());
  }

  private Path overwrite(String name, String text) throws IOException {
    Path file = folder().resolve(name);
    assertThat(file.toFile().setWritable(true)).isTrue();
    return Files.writeString(file, text);
  }

  private Path folder() {
    return root.resolve("versions/v1/day=2026-07-01");
  }

  private Path manifest() {
    return root.resolve("_penstock/manifests/v1/day=2026-07-01");
  }

  private AssetLayout layout() {
    return new AssetLayout(
        "orders",
        "directory",
        root.toString(),
        Optional.empty(),
        Optional.of("day"),
        new PartitionTimeline(Grain.DAY, ZoneOffset.UTC),
        DatasetName.ofLocation(root.toString()),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
