package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a staging folder into one read-only, durable version folder for each slot. */
final class DirectorySealer {
  private final DirectoryPaths folders;
  private final String version;
  private final List<AssetSlot> slots;
  private final String asset;
  private final Set<String> partitions;

  DirectorySealer(DirectoryPaths folders, String version, List<AssetSlot> slots) {
    this.folders = folders;
    this.version = version;
    this.slots = slots;
    asset = slots.get(0).asset();
    partitions =
        slots.stream()
            .flatMap(slot -> slot.partition().stream())
            .map(Partition::toString)
            .collect(toSet());
  }

  static JobFailure changedAfterReturn(String asset) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot publish %s: its files changed after the job returned. Close every file, and end every thread and process that writes one, before returning."
            .formatted(asset));
  }

  List<Sink.Sealed> seal(boolean copy) throws IOException {
    requireIntact();
    List<Sink.Sealed> sealed = sealOutput(copy);
    // Clean-up deletes the mark first, so this also notices one that began during the seal.
    requireIntact();
    return sealed;
  }

  private void requireIntact() {
    if (!Files.exists(folders.stagingMark(version))) {
      throw new JobFailure(
          FailureClass.CONFLICT,
          "Cannot seal %s: its staging folder was deleted while the job ran, so files may be missing. Stop whatever cleans up in %s, such as a copy of this store, and launch it again."
              .formatted(asset, folders.staging()));
    }
  }

  private List<Sink.Sealed> sealOutput(boolean copy) throws IOException {
    Path staging = folders.output(version);
    // A job may remove its output folder, as Spark does to overwrite it.
    Files.createDirectories(staging);
    FileListing staged = FileListing.of(staging, asset);

    Map<Path, Path> sources = new LinkedHashMap<>();
    for (String name : staged.files().keySet()) {
      Optional<Path> target = target(name);
      if (target.isPresent() && sources.put(target.get(), staging.resolve(name)) != null) {
        throw FileListing.refused(
            asset, "'" + name + "' is both in and beside its partition's folder");
      }
    }
    Path root = folders.version(version);
    DurableFiles.createDirectories(root);
    Set<Path> touched = new HashSet<>(Set.of(root));
    for (AssetSlot slot : slots) {
      touched.add(Files.createDirectories(folders.version(version, slot)));
    }
    for (var file : sources.entrySet()) {
      place(file.getValue(), file.getKey(), copy);
      Stream.iterate(file.getKey().getParent(), up -> !root.equals(up), Path::getParent)
          .forEach(touched::add);
    }
    if (copy && !staged.stamp().equals(FileListing.found(staging).stamp())) {
      throw changedAfterReturn(asset);
    }
    for (Path folder : touched) {
      DurableFiles.sync(folder);
    }
    List<Sink.Sealed> sealed = new ArrayList<>();
    for (AssetSlot slot : slots) {
      sealed.add(new DirectoryVersion(folders, version, slot).seal());
    }
    return sealed;
  }

  /**
   * The path that a staged file gets in the version. It is empty for a file such as {@code
   * _SUCCESS} that stands beside several partitions.
   */
  private Optional<Path> target(String name) {
    String top = name.split("/", 2)[0];
    boolean inFolder = !top.equals(name);
    if (partitions.isEmpty() || (inFolder && partitions.contains(top))) {
      return Optional.of(folders.version(version).resolve(name));
    }
    String key = slots.get(0).partition().orElseThrow().key();
    if (inFolder && top.startsWith(key + "=")) {
      throw FileListing.refused(
          asset,
          "it has the folder '%s', which is no partition of this run. For late data, set partitions: {last: N}"
              .formatted(top));
    }
    if (slots.size() == 1) {
      return Optional.of(folders.version(version, slots.get(0)).resolve(name));
    }
    if (top.startsWith("_") || top.startsWith(".")) {
      return Optional.empty();
    }
    throw FileListing.refused(
        asset,
        "this run covers %s partitions, and '%s' is in none. Write each to its own folder, such as %s"
            .formatted(slots.size(), name, slots.get(0).partition().orElseThrow()));
  }

  private static void place(Path source, Path target, boolean copy) throws IOException {
    Files.createDirectories(target.resolveSibling(""));
    if (copy || hasAnotherName(source)) {
      // A channel, unlike a stream, ends a long copy when the run is cancelled.
      try (InputStream content =
          Channels.newInputStream(FileChannel.open(source, NOFOLLOW_LINKS))) {
        Files.copy(content, target);
      }
    } else {
      Files.move(source, target, ATOMIC_MOVE);
    }
    // Some mounts have no permissions; there the folder's name alone keeps writers away.
    boolean unused = target.toFile().setWritable(false, false);
    DurableFiles.sync(target);
  }

  /**
   * Whether the file has a hard link, through which it could be changed from outside the version.
   */
  private static boolean hasAnotherName(Path file) throws IOException {
    return file.getFileSystem().supportedFileAttributeViews().contains("unix")
        && (Integer) Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS) > 1;
  }
}
