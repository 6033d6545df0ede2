package dev.penstock.boundary;

import dev.penstock.boundary.internal.directory.Disk;
import dev.penstock.boundary.internal.directory.FolderLock;
import dev.penstock.boundary.internal.directory.Folders;
import dev.penstock.boundary.internal.directory.Sealer;
import dev.penstock.boundary.internal.directory.Shown;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.spi.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps each version of an asset in a folder that never changes, and points {@code
 * <location>/current} at what is published. It needs a file system with symbolic links, atomic
 * renames and file locks. It is found on the classpath, so few callers make one.
 */
public final class DirectorySink implements Sink {
  public DirectorySink() {}

  @Override
  public String name() {
    return "directory";
  }

  @Override
  public Path stage(String location, String version) throws IOException {
    Folders folders = Folders.at(location);
    Disk.createDirectories(folders.markers());
    return Files.createDirectories(folders.staging(version));
  }

  @Override
  public List<Sealed> seal(String location, String version, List<OutputAsset> slots, boolean copy)
      throws IOException {
    return new Sealer(Folders.at(location), version, slots).seal(copy);
  }

  @Override
  public void verify(Sealed sealed) throws IOException {
    Sealer.verify(sealed);
  }

  @Override
  public Optional<Marker> marker(String location, OutputAsset slot) throws IOException {
    return new Shown(Folders.at(location), slot).marker();
  }

  @Override
  public boolean has(String location, OutputAsset slot, String version) {
    return Files.isDirectory(Folders.at(location).version(version, slot));
  }

  @Override
  public Closeable lock(String location) throws IOException {
    return FolderLock.acquire(Folders.at(location).lockFile());
  }

  @Override
  public void show(String location, OutputAsset slot, Marker marker) throws IOException {
    new Shown(Folders.at(location), slot).show(marker);
  }

  @Override
  public Set<String> staged(String location) throws IOException {
    return Disk.names(Folders.at(location).staging());
  }

  @Override
  public void unstage(String location, String version) throws IOException {
    Disk.deleteTree(Folders.at(location).staging(version));
  }

  @Override
  public void discard(String location, String version) throws IOException {
    Folders folders = Folders.at(location);
    if (!Shown.anyOf(folders, version)) {
      Disk.deleteTree(folders.version(version));
    }
    // Last, since it is by the staging folder that clean-up finds a dead attempt.
    unstage(location, version);
  }

  @Override
  public boolean delete(String location, OutputAsset slot, String version) throws IOException {
    Folders folders = Folders.at(location);
    if (new Shown(folders, slot).is(version)) {
      return false;
    }
    Disk.deleteTree(folders.version(version, slot));
    Disk.deleteIfEmpty(folders.version(version));
    return true;
  }
}
