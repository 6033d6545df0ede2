package dev.penstock.boundary.internal.sink.directory;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkMessages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One slot's files of one version, and the manifest that says what they were at their seal. */
final class DirectoryVersion {
  /** The size given to a link or a special file, so that it matches no sealed file. */
  private static final long NOT_A_FILE = -1;

  private final DirectoryPaths folders;
  private final String version;
  private final AssetSlot slot;
  private final Path folder;

  DirectoryVersion(DirectoryPaths folders, String version, AssetSlot slot) {
    this.folders = folders;
    this.version = version;
    this.slot = slot;
    folder = folders.version(version, slot);
  }

  static DirectoryVersion of(DirectoryPaths folders, Sink.Sealed sealed) {
    AssetSlot slot = sealed.slot();
    return new DirectoryVersion(
        folders, DirectoryPaths.versionOf(Path.of(sealed.storageRef()), slot), slot);
  }

  /** Writes the manifest, and describes the version. */
  Sink.Sealed seal() throws IOException {
    // The times are taken before the content is read, so that no write falls between the two.
    FileListing listing = FileListing.of(folder, slot.asset());
    SortedMap<String, FileManifest.Entry> files = new TreeMap<>();
    for (String name : listing.files().keySet()) {
      files.put(name, DurableFiles.digest(folder.resolve(name)));
    }
    FileManifest manifest = new FileManifest(files);
    DurableFiles.write(folders.manifest(version, slot), manifest.text());
    Files.writeString(folders.stamp(version, slot), listing.stamp());
    return sealed(manifest.sizes(), manifest.digest());
  }

  /**
   * Describes the version from its manifest, or from its folder if it is of format 1 and has none.
   */
  Sink.Sealed describe() throws IOException {
    try {
      FileListing listing = FileListing.of(folder, slot.asset());
      Optional<String> text = DurableFiles.read(folders.manifest(version, slot));
      if (text.isEmpty()) {
        return sealed(listing.sizes(), listing.lastModified().toString());
      }
      FileManifest manifest = parse(text.get());
      return sealed(manifest.sizes(), manifest.digest());
    } catch (JobFailure e) {
      throw notAsSealed(String.valueOf(e.getMessage()).replaceFirst("\\.$", ""), e);
    }
  }

  /**
   * Whether nothing has written to the version. Until its attempt ends, the files' times tell that
   * without a read.
   */
  boolean isUntouched(Sink.Sealed sealed) throws IOException {
    Optional<String> stamp = DurableFiles.read(folders.stamp(version, slot));
    return stamp.isPresent()
        ? stamp.get().equals(FileListing.found(folder).stamp())
        : damage(sealed).isEmpty();
  }

  /** See {@link Sink#findDamage}. */
  List<String> damage(Sink.Sealed sealed) throws IOException {
    if (!Files.isDirectory(folder) && !Files.isDirectory(folders.markers())) {
      // The disk is not mounted, which is no proof of damage.
      throw new NoSuchFileException(folder.toString());
    }
    FileListing found = FileListing.found(folder);
    List<String> damage =
        new ArrayList<>(
            FileManifest.isDigest(sealed.fingerprint())
                ? againstManifest(sealed.fingerprint(), found)
                : againstSizesAndTime(sealed, found));
    if (damage.isEmpty() && !Files.isDirectory(folder)) {
      damage.add("its folder is missing");
    }
    return damage;
  }

  private List<String> againstManifest(String fingerprint, FileListing found) throws IOException {
    Optional<String> text = DurableFiles.read(folders.manifest(version, slot));
    if (text.isEmpty()) {
      return List.of("its manifest is missing");
    }
    FileManifest manifest;
    try {
      manifest = FileManifest.parse(text.get());
    } catch (IOException e) {
      return List.of("its manifest has changed");
    }
    return manifest.digest().equals(fingerprint)
        ? differences(manifest, found)
        : List.of("its manifest has changed");
  }

  private List<String> againstSizesAndTime(Sink.Sealed sealed, FileListing found)
      throws IOException {
    FileManifest sizes = FileManifest.ofSizes(sealed.files());
    List<String> damage = new ArrayList<>(differences(sizes, found));
    Instant sealedAt = Instant.parse(sealed.fingerprint());
    found
        .files()
        .forEach(
            (name, file) -> {
              if (hasSameSize(sizes.files().get(name), file)
                  && file.lastModifiedTime().toInstant().isAfter(sealedAt)) {
                damage.add(SinkMessages.printable(name) + " was modified after it was sealed");
              }
            });
    // An archive may keep whole seconds only.
    if (damage.isEmpty() && found.lastModified().getEpochSecond() != sealedAt.getEpochSecond()) {
      damage.add("its newest file is missing, or was replaced by an older one");
    }
    return damage;
  }

  /** Compares the files with the manifest. It reads only those whose names and sizes match. */
  private List<String> differences(FileManifest manifest, FileListing found) throws IOException {
    try {
      // A name that the locale cannot spell would pass for one file missing and another added.
      for (String name : manifest.files().keySet()) {
        Path unused = folder.resolve(name);
      }
    } catch (InvalidPathException e) {
      throw new IOException("a file's name is not text in this JVM's locale; set LANG=C.UTF-8", e);
    }

    SortedMap<String, FileManifest.Entry> files = new TreeMap<>();
    for (var each : found.files().entrySet()) {
      FileManifest.Entry then = manifest.files().get(each.getKey());
      BasicFileAttributes file = each.getValue();
      boolean read = then != null && then.hasDigest() && hasSameSize(then, file);
      files.put(
          each.getKey(),
          read
              ? DurableFiles.digest(folder.resolve(each.getKey()))
              : FileManifest.Entry.ofSize(file.isRegularFile() ? file.size() : NOT_A_FILE));
    }
    return manifest.differences(new FileManifest(files));
  }

  private static boolean hasSameSize(FileManifest.@Nullable Entry then, BasicFileAttributes now) {
    return then != null && now.isRegularFile() && now.size() == then.size();
  }

  private FileManifest parse(String text) throws IOException {
    try {
      return FileManifest.parse(text);
    } catch (IOException e) {
      throw notAsSealed("Restore its manifest, " + folders.manifest(version, slot), e);
    }
  }

  private IOException notAsSealed(String detail, Exception cause) {
    return new IOException(folder + " is not as it was sealed. " + detail, cause);
  }

  private Sink.Sealed sealed(SortedMap<String, Long> sizes, String fingerprint) {
    return new Sink.Sealed(slot, folder.toString(), sizes, Optional.empty(), fingerprint);
  }
}
