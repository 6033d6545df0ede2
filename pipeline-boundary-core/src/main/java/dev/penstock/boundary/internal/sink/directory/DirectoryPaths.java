package dev.penstock.boundary.internal.sink.directory;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The paths of the files and folders below an asset's location. */
record DirectoryPaths(Path root) {
  private static final Pattern VERSION = Pattern.compile("\\w[\\w.-]*");

  Path staging() {
    return root.resolve("staging");
  }

  Path staging(String version) {
    return staging().resolve(checked(version));
  }

  /** The job's output folder, which the job may remove and make again. */
  Path output(String version) {
    return staging(version).resolve("output");
  }

  /**
   * An empty file beside the output folder. Clean-up deletes it and no job puts it back, so its
   * absence shows that staged files may be lost.
   */
  Path stagingMark(String version) {
    return staging(version).resolve("intact");
  }

  /**
   * Holds the {@link FileListing#stamp} of a slot's files, from their seal to the attempt's end.
   */
  Path stamp(String version, AssetSlot slot) {
    return staging(version).resolve("stamp-" + fileName(slot));
  }

  Path manifests(String version) {
    return markers().resolveSibling("manifests").resolve(checked(version));
  }

  Path manifest(String version, AssetSlot slot) {
    return manifests(version).resolve(fileName(slot));
  }

  /** The version that a slot's folder is part of. */
  static String versionOf(Path folder, AssetSlot slot) {
    return folder.getName(folder.getNameCount() - (slot.partition().isEmpty() ? 1 : 2)).toString();
  }

  Path version(String version) {
    return root.resolve("versions").resolve(checked(version));
  }

  Path version(String version, AssetSlot slot) {
    return within(version(version), slot);
  }

  Path markers() {
    return root.resolve("_penstock").resolve("markers");
  }

  Path lockFile() {
    return markers().resolveSibling("lock");
  }

  Path owner() {
    return markers().resolveSibling("owner");
  }

  Path current() {
    return root.resolve("current");
  }

  Path link(AssetSlot slot) {
    return within(current(), slot);
  }

  Path marker(AssetSlot slot) {
    return markers().resolve(fileName(slot));
  }

  /** A name that readers do not list, for a file on its way into place. */
  Path scratch() {
    return markers().resolveSibling("next");
  }

  private static String fileName(AssetSlot slot) {
    return slot.partition().map(Partition::toString).orElse("asset");
  }

  private static Path within(Path folder, AssetSlot slot) {
    return slot.partition().map(partition -> folder.resolve(partition.toString())).orElse(folder);
  }

  // The name comes from the store and its folder may be deleted, so it must not lead out of the
  // location.
  private static String checked(String version) {
    if (!VERSION.matcher(version).matches()) {
      throw new IllegalArgumentException("Not the name of a version: " + version);
    }
    return version;
  }
}
