package dev.penstock.spark.internal.sink.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.spark.internal.files.SchemaFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the sink keeps at a location, with no store and no Spark job. */
class HadoopSinkTest {
  private static final AssetSlot SLOT = AssetSlot.whole("a");
  private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000);

  private final HadoopSink sink = new HadoopSink();
  @TempDir private Path folder;
  private Path root;
  private AssetLayout layout;

  @BeforeEach
  void place() {
    root = folder.resolve("lake");
    layout =
        new AssetLayout(
            "a",
            BuiltInSinks.hadoop().name(),
            "file:" + root,
            Optional.empty(),
            Optional.empty(),
            new PartitionTimeline(Grain.DAY, ZoneOffset.UTC),
            new DatasetName("file", root.toString()),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
  }

  @Test
  void aChangeThatKeepsAFilesSizeAndTimeIsNamed() throws IOException {
    sink.stage(layout, "v1");
    write("kept.csv", "one");
    write("changed.csv", "two");
    write("sub/lost.csv", "six");
    write(SchemaFile.NAME, "int");
    Sink.Sealed sealed = seal();
    Sink.Sealed stored =
        new Sink.Sealed(
            SLOT, sealed.storageRef(), new TreeMap<>(), Optional.empty(), sealed.fingerprint());
    assertThat(sealed.files()).containsOnlyKeys("kept.csv", "changed.csv", "sub/lost.csv");
    assertThat(sink.describe(layout, SLOT, "v1")).isEqualTo(sealed);
    assertThat(sink.findDamage(layout, stored)).isEmpty();

    write("changed.csv", "ten");
    write(SchemaFile.NAME, "map");
    write("more.csv", "");
    Files.delete(file("sub/lost.csv"));

    assertThat(sink.findDamage(layout, stored))
        .containsExactly(
            SchemaFile.NAME + " has changed",
            "changed.csv has changed",
            "more.csv was added",
            "sub/lost.csv is missing");
    Sink.Sealed unused = seal();
    assertThat(sink.findDamage(layout, stored)).containsExactly("_penstock_manifest has changed");
  }

  @Test
  void aWriteDuringTheChecksIsNoticed() throws IOException {
    sink.stage(layout, "v1");
    write("part.csv", "one");
    List<Sink.Sealed> sealed = List.of(seal());
    sink.requireUnchanged(layout, sealed);

    Files.writeString(file("part.csv"), "two");

    assertThatThrownBy(() -> sink.requireUnchanged(layout, sealed))
        .isInstanceOf(JobFailure.class)
        .hasMessageContaining("its files changed after the job returned");
  }

  @Test
  void aFolderThatWasWipedAndMadeAgainIsNotSealedUnlessTheJobDidThat() throws IOException {
    sink.stage(layout, "v1");
    Files.delete(write("first.csv", "one"));
    Files.delete(file(""));
    write("first.csv", "one");
    assertThat(seal().files()).containsOnlyKeys("first.csv");

    sink.discard(layout, "v1");
    write("second.csv", "two");

    assertThatThrownBy(this::seal)
        .hasMessageContaining("its staging folder was deleted during the run");
  }

  @Test
  void theOwnerIsKeptAndAskingForItCreatesNothing() throws IOException {
    assertThat(sink.owner(layout)).isEmpty();
    assertThat(root).doesNotExist();

    sink.setOwner(layout, "first");
    sink.setOwner(layout, "second");

    assertThat(sink.owner(layout)).contains("second");
  }

  @Test
  void aVersionAndAMarkerOfFormat1AreStillReadAndTheNextMarkerHasAReach() throws IOException {
    write("part.csv", "one");
    Files.writeString(
        Files.createDirectories(root.resolve("current")).resolve("000000000001.json"),
        """
        {"store": "s", "generation": 1, "version": "v1", "location": "any", "files": ["part.csv"]}
        """);
    Sink.Sealed old =
        new Sink.Sealed(
            SLOT,
            sink.storageRef(layout, SLOT, "v1"),
            new TreeMap<>(Map.of("part.csv", 3L)),
            Optional.empty(),
            "1000000");

    assertThat(sink.markers(layout, List.of(SLOT)))
        .containsValue(new Sink.Marker("s", 1, "v1", Optional.empty()));
    assertThat(sink.describe(layout, SLOT, "v1")).isEqualTo(old);
    assertThat(sink.findDamage(layout, old)).isEmpty();
    Files.writeString(file("part.csv"), "two");
    assertThat(sink.findDamage(layout, old))
        .containsExactly("the time of its newest file has changed");
    write("part.csv", "three");
    assertThat(sink.findDamage(layout, old)).containsExactly("part.csv has changed");

    Sink.Marker next = new Sink.Marker("s", 2, "v1", Optional.of(-5L));
    sink.show(layout, SLOT, next);
    assertThat(sink.markers(layout, List.of(SLOT))).containsValue(next);
  }

  private Sink.Sealed seal() throws IOException {
    return sink.seal(layout, "v1", List.of(SLOT), false).get(0);
  }

  private Path file(String name) {
    return root.resolve("versions/v1").resolve(name);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(file(name).getParent());
    return Files.setLastModifiedTime(Files.writeString(file(name), text), LONG_AGO);
  }
}
