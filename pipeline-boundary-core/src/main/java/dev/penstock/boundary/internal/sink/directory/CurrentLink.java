package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.DamagedMarkerException;
import dev.penstock.runtime.spi.sink.Sink;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The {@code current} link that readers of one slot follow, and the slot's marker. */
record CurrentLink(DirectoryPaths folders, AssetSlot slot) {

  /** Whether any slot shows, or is about to show, its part of a version. */
  static boolean anyOf(DirectoryPaths folders, String version) throws IOException {
    Set<String> names = new HashSet<>(DurableFiles.names(folders.version(version)));
    names.removeIf(name -> !name.matches("[\\w=-]+"));
    names.add("asset");
    for (String name : names) {
      if (read(folders.markers().resolve(name)).filter(m -> m.version().equals(version)).isPresent()
          || linksTo(folders.current().resolve(name), version)) {
        return true;
      }
    }
    return linksTo(folders.current(), version);
  }

  Optional<Sink.Marker> marker() throws IOException {
    Path link = folders.link(slot);
    if (Files.exists(link) && !Files.isSymbolicLink(link)) {
      throw new DamagedMarkerException(
          link + " is in the place of the link to published data; move it aside");
    }
    return read(folders.marker(slot));
  }

  /** Says what is wrong with the link, unless it leads to this version. */
  Optional<String> linkFault(String version) throws IOException {
    Path link = folders.link(slot);
    String name = folders.root().relativize(link).toString();
    if (!Files.isSymbolicLink(link)) {
      return Optional.of(
          Files.exists(link) ? name + " is not a link" : "the link " + name + " is missing");
    }
    Path target = Files.readSymbolicLink(link);
    Path folder = folders.version(version, slot);
    // If the folder is missing, that is reported as damage, and a link that names the folder is not
    // wrong as well.
    boolean right =
        Files.exists(folder)
            ? isSameFolder(link, folder)
            : link.resolveSibling(target).normalize().equals(folder);
    return right ? Optional.empty() : Optional.of("the link " + name + " points at " + target);
  }

  boolean is(String version) throws IOException {
    return marker().filter(marker -> marker.version().equals(version)).isPresent()
        || linksTo(folders.link(slot), version);
  }

  /**
   * Writes the marker and then the link. A crash between them leaves the slot dirty in the store,
   * so that this is called again.
   */
  void show(Sink.Marker marker) throws IOException {
    if (marker().filter(shown -> shown.generation() > marker.generation()).isPresent()) {
      return;
    }
    Path version = folders.version(marker.version(), slot);
    if (!Files.isDirectory(version)) {
      throw new NoSuchFileException(version.toString());
    }
    Path scratch = folders.scratch();
    Files.deleteIfExists(scratch);
    Files.writeString(scratch, marker.text());
    DurableFiles.sync(scratch);
    putInPlace(scratch, folders.marker(slot));

    Path link = folders.link(slot);
    Path parent = link.resolveSibling("");
    DurableFiles.createDirectories(parent);
    // The link is relative, so that it works wherever the disk is mounted.
    putInPlace(Files.createSymbolicLink(scratch, parent.relativize(version)), link);
  }

  private static boolean isSameFolder(Path link, Path folder) throws IOException {
    return Files.exists(link) && Files.isSameFile(link, folder);
  }

  private static void putInPlace(Path scratch, Path target) throws IOException {
    Files.move(scratch, target, ATOMIC_MOVE);
    DurableFiles.sync(target.resolveSibling(""));
  }

  private static Optional<Sink.Marker> read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    Optional<Sink.Marker> marker =
        Sink.Marker.parse(Files.readString(file, StandardCharsets.ISO_8859_1));
    if (marker.isEmpty()) {
      throw new DamagedMarkerException(
          "the marker " + file + " is damaged; restore it or delete it");
    }
    return marker;
  }

  private static boolean linksTo(Path link, String version) throws IOException {
    return Files.isSymbolicLink(link) && Files.readSymbolicLink(link).toString().contains(version);
  }
}
