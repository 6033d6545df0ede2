package dev.penstock.boundary.internal.directory;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.Slot;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Where everything is below an asset's location. */
record Folders(Path root) {
  private static final Pattern VERSION = Pattern.compile("\\w[\\w.-]*");

  Path staging() {
    return root.resolve("staging");
  }

  Path staging(String version) {
    return staging().resolve(checked(version));
  }

  Path version(String version) {
    return root.resolve("versions").resolve(checked(version));
  }

  Path version(String version, Slot slot) {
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

  Path link(Slot slot) {
    return within(root.resolve("current"), slot);
  }

  Path marker(Slot slot) {
    return markers().resolve(slot.partition().map(Partition::toString).orElse("asset"));
  }

  /** A name that readers do not list, for a file on its way into place. */
  Path scratch() {
    return markers().resolveSibling("next");
  }

  private static Path within(Path folder, Slot slot) {
    return slot.partition().map(partition -> folder.resolve(partition.toString())).orElse(folder);
  }

  // The name comes from the store, and what it leads to may be deleted.
  private static String checked(String version) {
    if (!VERSION.matcher(version).matches()) {
      throw new IllegalArgumentException("Not the name of a version: " + version);
    }
    return version;
  }
}
