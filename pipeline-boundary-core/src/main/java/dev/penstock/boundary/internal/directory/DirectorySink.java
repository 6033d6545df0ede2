package dev.penstock.boundary.internal.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.VersionedSink;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps each version of an asset in a folder that never changes, and points {@code
 * <location>/current} at what is published. It needs a file system with symbolic links, atomic
 * renames and file locks.
 */
public final class DirectorySink implements VersionedSink {
  public DirectorySink() {}

  @Override
  public String name() {
    return OutputSpec.DEFAULT_SINK;
  }

  @Override
  public String stage(Layout layout, String version) throws IOException {
    Folders folders = folders(layout);
    Disk.createDirectories(folders.markers());
    Path output = Files.createDirectories(folders.output(version));
    Files.write(folders.stagingMark(version), new byte[0]);
    return output.toString();
  }

  @Override
  public List<Sealed> seal(Layout layout, String version, List<Slot> slots, boolean copy)
      throws IOException {
    return new Sealer(folders(layout), version, slots).seal(copy);
  }

  @Override
  public Place place(Layout layout, Sealed sealed) {
    Path folder = Path.of(sealed.storageRef());
    return new Place.Files(folder, sealed.files().keySet().stream().map(folder::resolve).toList());
  }

  @Override
  public void verify(Layout layout, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!VersionFolder.of(folders(layout), version).isUntouched(version)) {
        throw Sealer.changedAfterReturn(layout.asset());
      }
    }
  }

  @Override
  public List<String> damage(Layout layout, Sealed sealed) throws IOException {
    return VersionFolder.of(folders(layout), sealed).damage(sealed);
  }

  @Override
  public Optional<String> owner(Layout layout) throws IOException {
    return Disk.read(folders(layout).owner()).map(String::strip).filter(word -> !word.isEmpty());
  }

  @Override
  public void own(Layout layout, String owner) throws IOException {
    Disk.write(folders(layout).owner(), owner + "\n");
  }

  @Override
  public Map<Slot, Marker> markers(Layout layout, List<Slot> slots) throws IOException {
    Map<Slot, Marker> markers = new HashMap<>();
    for (Slot slot : slots) {
      new Shown(folders(layout), slot).marker().ifPresent(marker -> markers.put(slot, marker));
    }
    return markers;
  }

  @Override
  public Set<String> marked(Layout layout) throws IOException {
    return Disk.names(folders(layout).markers()).stream()
        .map(name -> name.equals("asset") ? "" : name)
        .collect(toSet());
  }

  @Override
  public Sealed describe(Layout layout, Slot slot, String version) throws IOException {
    return new VersionFolder(folders(layout), version, slot).describe();
  }

  @Override
  public boolean has(Layout layout, Slot slot, String version) {
    return Files.isDirectory(folders(layout).version(version, slot));
  }

  @Override
  public String folder(Layout layout, Slot slot, String version) {
    return folders(layout).version(version, slot).toString();
  }

  @Override
  public Closeable lock(Layout layout) throws IOException {
    return FolderLock.acquire(folders(layout).lockFile());
  }

  @Override
  public void show(Layout layout, Slot slot, Marker marker) throws IOException {
    new Shown(folders(layout), slot).show(marker);
  }

  @Override
  public Map<String, String> linkFaults(Layout layout, Map<Slot, String> versions)
      throws IOException {
    Folders folders = folders(layout);
    Map<String, String> faults = new HashMap<>();
    if (layout.partitionKey().isPresent()) {
      for (String name : Disk.names(folders.current())) {
        faults.put(name, "current/" + name + " was added");
      }
    }
    for (var each : versions.entrySet()) {
      String name = each.getKey().partitionName();
      faults.remove(name);
      new Shown(folders, each.getKey())
          .linkFault(each.getValue())
          .ifPresent(fault -> faults.put(name, fault));
    }
    return faults;
  }

  @Override
  public Set<String> staged(Layout layout) throws IOException {
    return Disk.names(folders(layout).staging());
  }

  @Override
  public boolean tidy(Layout layout, String version, Upkeep.Standing standing) throws IOException {
    Folders folders = folders(layout);
    boolean dead = standing == Upkeep.Standing.DEAD;
    if (standing == Upkeep.Standing.LIVE) {
      return false;
    }
    // First, so that an attempt that is alive after all cannot seal what a wipe has left of it.
    if (Files.isDirectory(folders.staging(version), NOFOLLOW_LINKS)) {
      Files.deleteIfExists(folders.stagingMark(version));
    }
    if (dead && !Shown.anyOf(folders, version)) {
      Disk.deleteTree(folders.version(version));
      Disk.deleteTree(folders.manifests(version));
    }
    // Last, since it is by the staging folder that clean-up finds a dead attempt.
    Disk.deleteTree(folders.staging(version));
    return dead;
  }

  @Override
  public boolean delete(Layout layout, Slot slot, String version) throws IOException {
    Folders folders = folders(layout);
    if (new Shown(folders, slot).is(version)) {
      return false;
    }
    Disk.deleteTree(folders.version(version, slot));
    Disk.deleteIfEmpty(folders.version(version));
    Disk.deleteTree(folders.manifest(version, slot));
    Disk.deleteIfEmpty(folders.manifests(version));
    return true;
  }

  private static Folders folders(Layout layout) {
    return new Folders(Path.of(layout.location()));
  }
}
