package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.VersionedSink;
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

  @Override
  public String stage(Destination destination, String version) throws IOException {
    DirectoryPaths folders = folders(destination);
    DurableFiles.createDirectories(folders.markers());
    Path output = Files.createDirectories(folders.output(version));
    Files.write(folders.stagingMark(version), new byte[0]);
    return output.toString();
  }

  @Override
  public List<Sealed> seal(
      Destination destination, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return new DirectorySealer(folders(destination), version, slots).seal(copy);
  }

  @Override
  public DataLocation locate(Destination destination, Sealed sealed) {
    Path folder = Path.of(sealed.storageRef());
    return new DataLocation.LocalFiles(
        folder, sealed.files().keySet().stream().map(folder::resolve).toList());
  }

  @Override
  public void requireUnchanged(Destination destination, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!DirectoryVersion.of(folders(destination), version).isUntouched(version)) {
        throw DirectorySealer.changedAfterReturn(destination.asset());
      }
    }
  }

  @Override
  public List<String> findDamage(Destination destination, Sealed sealed) throws IOException {
    return DirectoryVersion.of(folders(destination), sealed).damage(sealed);
  }

  @Override
  public Optional<String> owner(Destination destination) throws IOException {
    return DurableFiles.read(folders(destination).owner())
        .map(String::strip)
        .filter(word -> !word.isEmpty());
  }

  @Override
  public void setOwner(Destination destination, String owner) throws IOException {
    DurableFiles.write(folders(destination).owner(), owner + "\n");
  }

  @Override
  public Map<AssetSlot, Marker> markers(Destination destination, List<AssetSlot> slots)
      throws IOException {
    Map<AssetSlot, Marker> markers = new HashMap<>();
    for (AssetSlot slot : slots) {
      new CurrentLink(folders(destination), slot)
          .marker()
          .ifPresent(marker -> markers.put(slot, marker));
    }
    return markers;
  }

  @Override
  public Set<String> markedPartitions(Destination destination) throws IOException {
    return DurableFiles.names(folders(destination).markers()).stream()
        .map(name -> name.equals("asset") ? "" : name)
        .collect(toSet());
  }

  @Override
  public Sealed describe(Destination destination, AssetSlot slot, String version)
      throws IOException {
    return new DirectoryVersion(folders(destination), version, slot).describe();
  }

  @Override
  public boolean hasVersion(Destination destination, AssetSlot slot, String version) {
    return Files.isDirectory(folders(destination).version(version, slot));
  }

  @Override
  public String storageRef(Destination destination, AssetSlot slot, String version) {
    return folders(destination).version(version, slot).toString();
  }

  @Override
  public Closeable lock(Destination destination) throws IOException {
    return FolderLock.acquire(folders(destination).lockFile());
  }

  @Override
  public void show(Destination destination, AssetSlot slot, Marker marker) throws IOException {
    new CurrentLink(folders(destination), slot).show(marker);
  }

  @Override
  public Map<String, String> findLinkFaults(
      Destination destination, Map<AssetSlot, String> versions) throws IOException {
    DirectoryPaths folders = folders(destination);
    Map<String, String> faults = new HashMap<>();
    if (destination.partitionKey().isPresent()) {
      for (String name : DurableFiles.names(folders.current())) {
        faults.put(name, "current/" + name + " was added");
      }
    }
    for (var each : versions.entrySet()) {
      String name = each.getKey().partitionName();
      faults.remove(name);
      new CurrentLink(folders, each.getKey())
          .linkFault(each.getValue())
          .ifPresent(fault -> faults.put(name, fault));
    }
    return faults;
  }

  @Override
  public Set<String> stagedVersions(Destination destination) throws IOException {
    return DurableFiles.names(folders(destination).staging());
  }

  @Override
  public void discard(Destination destination, String version) throws IOException {
    DirectoryPaths paths = folders(destination);
    removeStagingMark(paths, version);
    if (!CurrentLink.anyOf(paths, version)) {
      DurableFiles.deleteTree(paths.version(version));
      DurableFiles.deleteTree(paths.manifests(version));
    }
    DurableFiles.deleteTree(paths.staging(version));
  }

  @Override
  public void unstage(Destination destination, String version) throws IOException {
    removeStagingMark(folders(destination), version);
    DurableFiles.deleteTree(folders(destination).staging(version));
  }

  @Override
  public boolean delete(Destination destination, AssetSlot slot, String version)
      throws IOException {
    DirectoryPaths folders = folders(destination);
    if (new CurrentLink(folders, slot).is(version)) {
      return false;
    }
    DurableFiles.deleteTree(folders.version(version, slot));
    DurableFiles.deleteIfEmpty(folders.version(version));
    DurableFiles.deleteTree(folders.manifest(version, slot));
    DurableFiles.deleteIfEmpty(folders.manifests(version));
    return true;
  }

  /**
   * Clean-up deletes the mark first, so that an attempt that is alive after all cannot seal what is
   * left.
   */
  private static void removeStagingMark(DirectoryPaths paths, String version) throws IOException {
    if (Files.isDirectory(paths.staging(version), NOFOLLOW_LINKS)) {
      Files.deleteIfExists(paths.stagingMark(version));
    }
  }

  private static DirectoryPaths folders(Destination destination) {
    return new DirectoryPaths(Path.of(destination.location()));
  }
}
