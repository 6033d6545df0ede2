package dev.penstock.boundary.internal.directory;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.JobFailure;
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
    Disk.createDirectories(folders(layout).markers());
    return Files.createDirectories(folders(layout).staging(version)).toString();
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
      Sealer.verify(version);
    }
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
    Path folder = folders(layout).version(version, slot);
    try {
      return Listing.of(folder, layout.asset()).as(slot, folder);
    } catch (JobFailure e) {
      throw new IOException(
          folder
              + " is not as it was sealed. "
              + String.valueOf(e.getMessage()).replaceFirst("\\.$", ""),
          e);
    }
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
  public Set<String> staged(Layout layout) throws IOException {
    return Disk.names(folders(layout).staging());
  }

  @Override
  public boolean tidy(Layout layout, String version, Upkeep.Standing standing) throws IOException {
    Folders folders = folders(layout);
    boolean dead = standing == Upkeep.Standing.DEAD;
    if (dead && !Shown.anyOf(folders, version)) {
      Disk.deleteTree(folders.version(version));
    }
    // Last, since it is by the staging folder that clean-up finds a dead attempt.
    if (standing != Upkeep.Standing.LIVE) {
      Disk.deleteTree(folders.staging(version));
    }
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
    return true;
  }

  private static Folders folders(Layout layout) {
    return new Folders(Path.of(layout.location()));
  }
}
