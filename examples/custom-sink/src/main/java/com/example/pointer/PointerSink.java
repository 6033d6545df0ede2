package com.example.pointer;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.DamagedMarkerException;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Publishes files to a disk that has no symbolic links and no locks, such as a network share. A
 * reader opens the pointer file with the highest name, and reads the version that it names.
 *
 * <pre>
 * staging/VERSION/output/         what the job writes
 * staging/VERSION/intact          is deleted first when the staging area is discarded
 * versions/VERSION/SLOT/          the sealed files; SLOT is "all" or a name such as day=2026-07-03
 * current/SLOT/000000000007       a pointer file, which holds the marker of generation 7
 * owner
 * </pre>
 */
final class PointerSink implements VersionedSink {
  private static final String WHOLE = "all";

  private final SinkEnvironment environment;

  PointerSink(SinkEnvironment environment) {
    this.environment = environment;
  }

  @Override
  public String stage(Destination destination, String version) throws IOException {
    Path staging = path(destination, "staging", version);
    DurableDisk.write(staging.resolve("intact"), "");
    return Files.createDirectories(staging.resolve("output")).toString();
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean writerMayBeAlive)
      throws IOException {
    Path output = path(destination, "staging", version, "output");
    for (AssetSlot slot : slots) {
      DurableDisk.createFolder(folder(destination, slot, version));
    }
    // Each file is copied, so a writer that still has it open cannot change the version.
    for (Path file : DurableDisk.files(output)) {
      Path name = output.relativize(file);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new SinkException(FailureClass.CONFIG_OR_BUG, "a link or device is among its files");
      }
      // Spark leaves files such as _SUCCESS beside the partitions' folders.
      if (slots.size() == 1 || name.getNameCount() > 1 || !name.toString().matches("[_.].*")) {
        Path copy = sealedPath(destination, version, slots, name);
        DurableDisk.copy(file, copy, environment.option(destination, "permissions"));
      }
    }
    List<Sealed> sealed = new ArrayList<>();
    for (AssetSlot slot : slots) {
      sealed.add(describe(destination, slot, version));
    }
    // This comes last, so that it also notices a discard that began during the seal.
    if (!Files.exists(output.resolveSibling("intact"))) {
      throw new SinkException(FailureClass.TRANSIENT, "its staging folder was deleted");
    }
    return sealed;
  }

  @Override
  public Sealed describe(Destination destination, AssetSlot slot, String version)
      throws IOException {
    Path folder = folder(destination, slot, version);
    FileManifest manifest = manifest(folder);
    return new Sealed(
        slot, folder.toString(), manifest.sizes(), Optional.empty(), manifest.digest());
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    Path folder = Path.of(sealed.storageRef());
    return new DataLocation.LocalFiles(
        folder, sealed.files().keySet().stream().map(folder::resolve).toList());
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    boolean whole = manifest(Path.of(sealed.storageRef())).digest().equals(sealed.fingerprint());
    return whole ? List.of() : List.of("its files have changed");
  }

  @Override
  public String storageRef(Destination destination, AssetSlot slot, String version) {
    return folder(destination, slot, version).toString();
  }

  @Override
  public boolean hasVersion(Destination destination, AssetSlot slot, String version) {
    return Files.isDirectory(folder(destination, slot, version));
  }

  /** No lock is needed: a worker that wakes late can only add a pointer that nobody reads. */
  @Override
  public Closeable lock(Destination destination) {
    return () -> {};
  }

  @Override
  public void show(Destination destination, AssetSlot slot, Marker marker) throws IOException {
    Path pointer =
        path(
            destination,
            "current",
            name(slot),
            String.format(Locale.ROOT, "%012d", marker.generation()));
    if (marker(destination, name(slot))
        .filter(shown -> shown.generation() >= marker.generation())
        .isPresent()) {
      // Whoever wrote that pointer may have died before it reached the disk.
      DurableDisk.sync(pointer.getParent());
      return;
    }
    if (!hasVersion(destination, slot, marker.version())) {
      throw new NoSuchFileException(storageRef(destination, slot, marker.version()));
    }
    DurableDisk.write(pointer, marker.text());
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots)
      throws IOException {
    Map<AssetSlot, Marker> markers = new HashMap<>();
    for (AssetSlot slot : slots) {
      marker(destination, name(slot)).ifPresent(marker -> markers.put(slot, marker));
    }
    return markers;
  }

  @Override
  public Set<String> markedPartitions(Destination destination) throws IOException {
    return DurableDisk.names(path(destination, "current")).stream()
        .map(name -> name.equals(WHOLE) ? "" : name)
        .collect(toSet());
  }

  @Override
  public Optional<String> owner(Destination destination) throws IOException {
    Path file = path(destination, "owner");
    return Files.notExists(file) ? Optional.empty() : Optional.of(Files.readString(file));
  }

  @Override
  public void setOwner(Destination destination, String owner) throws IOException {
    DurableDisk.write(path(destination, "owner"), owner);
  }

  @Override
  public Set<String> stagedVersions(Destination destination) throws IOException {
    return DurableDisk.names(path(destination, "staging"));
  }

  @Override
  public void unstage(Destination destination, String version) throws IOException {
    DurableDisk.delete(path(destination, "staging", version));
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    DurableDisk.delete(path(destination, "staging", version, "intact"));
    for (String slot : DurableDisk.names(path(destination, "versions", version))) {
      deleteUnlessShown(destination, slot, version);
    }
    unstage(destination, version);
  }

  @Override
  public boolean delete(Destination destination, AssetSlot slot, String version)
      throws IOException {
    return deleteUnlessShown(destination, name(slot), version);
  }

  private static boolean deleteUnlessShown(Destination destination, String slot, String version)
      throws IOException {
    if (marker(destination, slot).filter(shown -> shown.version().equals(version)).isPresent()) {
      return false;
    }
    DurableDisk.delete(path(destination, "versions", version, slot));
    // This fails, as it should, while the version has other slots.
    path(destination, "versions", version).toFile().delete();
    return true;
  }

  private static Optional<Marker> marker(Destination destination, String slot) throws IOException {
    Set<String> pointers = DurableDisk.names(path(destination, "current", slot));
    if (pointers.isEmpty()) {
      return Optional.empty();
    }
    Path newest = path(destination, "current", slot, Collections.max(pointers));
    return Optional.of(
        Marker.parse(Files.readString(newest))
            .orElseThrow(() -> new DamagedMarkerException(newest + " is damaged; restore it")));
  }

  /**
   * Finds the slot of a staged file, which is in its partition's folder unless there is one slot.
   */
  private static Path sealedPath(
      Destination destination, String version, List<AssetSlot> slots, Path file)
      throws SinkException {
    String top = file.getName(0).toString();
    if (slots.stream().anyMatch(slot -> slot.partitionName().equals(top))) {
      return path(destination, "versions", version).resolve(file);
    }
    if (slots.size() > 1
        || destination.partitionKey().filter(key -> top.startsWith(key + "=")).isPresent()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "a file is in none of this run's partitions");
    }
    return folder(destination, slots.get(0), version).resolve(file);
  }

  private static FileManifest manifest(Path folder) throws IOException {
    SortedMap<String, FileManifest.Entry> files = new TreeMap<>();
    for (Path file : DurableDisk.files(folder)) {
      try (InputStream content = Files.newInputStream(file)) {
        files.put(folder.relativize(file).toString(), FileManifest.Entry.read(content));
      }
    }
    return new FileManifest(files);
  }

  private static Path folder(Destination destination, AssetSlot slot, String version) {
    return path(destination, "versions", version, name(slot));
  }

  private static String name(AssetSlot slot) {
    return slot.partitionName().isEmpty() ? WHOLE : slot.partitionName();
  }

  private static Path path(Destination destination, String... names) {
    return Path.of(destination.location(), names);
  }
}
