package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.sink.AssetSlot;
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
  public DirectorySink() {}

  @Override
  public String name() {
    return OutputSpec.DEFAULT_SINK;
  }

  @Override
  public String stage(AssetLayout layout, String version) throws IOException {
    DirectoryPaths folders = folders(layout);
    DurableFiles.createDirectories(folders.markers());
    Path output = Files.createDirectories(folders.output(version));
    Files.write(folders.stagingMark(version), new byte[0]);
    return output.toString();
  }

  @Override
  public List<Sealed> seal(AssetLayout layout, String version, List<AssetSlot> slots, boolean copy)
      throws IOException {
    return new DirectorySealer(folders(layout), version, slots).seal(copy);
  }

  @Override
  public DataLocation place(AssetLayout layout, Sealed sealed) {
    Path folder = Path.of(sealed.storageRef());
    return new DataLocation.LocalFiles(folder, sealed.files().keySet().stream().map(folder::resolve).toList());
  }

  @Override
  public void verify(AssetLayout layout, List<Sealed> sealed) throws IOException {
    for (Sealed version : sealed) {
      if (!DirectoryVersion.of(folders(layout), version).isUntouched(version)) {
        throw DirectorySealer.changedAfterReturn(layout.asset());
      }
    }
  }

  @Override
  public List<String> damage(AssetLayout layout, Sealed sealed) throws IOException {
    return DirectoryVersion.of(folders(layout), sealed).damage(sealed);
  }

  @Override
  public Optional<String> owner(AssetLayout layout) throws IOException {
    return DurableFiles.read(folders(layout).owner()).map(String::strip).filter(word -> !word.isEmpty());
  }

  @Override
  public void own(AssetLayout layout, String owner) throws IOException {
    DurableFiles.write(folders(layout).owner(), owner + "\n");
  }

  @Override
  public Map<AssetSlot, Marker> markers(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    Map<AssetSlot, Marker> markers = new HashMap<>();
    for (AssetSlot slot : slots) {
      new CurrentLink(folders(layout), slot).marker().ifPresent(marker -> markers.put(slot, marker));
    }
    return markers;
  }

  @Override
  public Set<String> marked(AssetLayout layout) throws IOException {
    return DurableFiles.names(folders(layout).markers()).stream()
        .map(name -> name.equals("asset") ? "" : name)
        .collect(toSet());
  }

  @Override
  public Sealed describe(AssetLayout layout, AssetSlot slot, String version) throws IOException {
    return new DirectoryVersion(folders(layout), version, slot).describe();
  }

  @Override
  public boolean has(AssetLayout layout, AssetSlot slot, String version) {
    return Files.isDirectory(folders(layout).version(version, slot));
  }

  @Override
  public String folder(AssetLayout layout, AssetSlot slot, String version) {
    return folders(layout).version(version, slot).toString();
  }

  @Override
  public Closeable lock(AssetLayout layout) throws IOException {
    return FolderLock.acquire(folders(layout).lockFile());
  }

  @Override
  public void show(AssetLayout layout, AssetSlot slot, Marker marker) throws IOException {
    new CurrentLink(folders(layout), slot).show(marker);
  }

  @Override
  public Map<String, String> linkFaults(AssetLayout layout, Map<AssetSlot, String> versions)
      throws IOException {
    DirectoryPaths folders = folders(layout);
    Map<String, String> faults = new HashMap<>();
    if (layout.partitionKey().isPresent()) {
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
  public Set<String> staged(AssetLayout layout) throws IOException {
    return DurableFiles.names(folders(layout).staging());
  }

  @Override
  public boolean tidy(AssetLayout layout, String version, PublicationStore.StagingState standing) throws IOException {
    DirectoryPaths folders = folders(layout);
    boolean dead = standing == PublicationStore.StagingState.DEAD;
    if (standing == PublicationStore.StagingState.LIVE) {
      return false;
    }
    // First, so that an attempt that is alive after all cannot seal what a wipe has left of it.
    if (Files.isDirectory(folders.staging(version), NOFOLLOW_LINKS)) {
      Files.deleteIfExists(folders.stagingMark(version));
    }
    if (dead && !CurrentLink.anyOf(folders, version)) {
      DurableFiles.deleteTree(folders.version(version));
      DurableFiles.deleteTree(folders.manifests(version));
    }
    // Last, since it is by the staging folder that clean-up finds a dead attempt.
    DurableFiles.deleteTree(folders.staging(version));
    return dead;
  }

  @Override
  public boolean delete(AssetLayout layout, AssetSlot slot, String version) throws IOException {
    DirectoryPaths folders = folders(layout);
    if (new CurrentLink(folders, slot).is(version)) {
      return false;
    }
    DurableFiles.deleteTree(folders.version(version, slot));
    DurableFiles.deleteIfEmpty(folders.version(version));
    DurableFiles.deleteTree(folders.manifest(version, slot));
    DurableFiles.deleteIfEmpty(folders.manifests(version));
    return true;
  }

  private static DirectoryPaths folders(AssetLayout layout) {
    return new DirectoryPaths(Path.of(layout.location()));
  }
}
