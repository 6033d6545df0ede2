package dev.penstock.quality.internal.rows;

import dev.penstock.runtime.spi.SealedOutput;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A file of an output that holds rows.
 *
 * @param name its path below the output's folder
 */
public record DataFile(Path path, String name) {
  /** The output's files without markers, checksums and work folders; at least one. */
  public static List<DataFile> allOf(SealedOutput output) throws UnreadableDataException {
    Path folder = output.directory().toAbsolutePath();
    List<DataFile> files = new ArrayList<>();
    for (Path path : output.files()) {
      Path below = folder.relativize(path.toAbsolutePath());
      if (!isHidden(below)) {
        files.add(new DataFile(path, below.toString().replace(File.separatorChar, '/')));
      }
    }
    if (files.isEmpty()) {
      throw new UnreadableDataException(
          "the output has no data file (names that start with _ or . are skipped); for no rows, write an empty file");
    }
    return files;
  }

  /** What follows the last dot of the file's name, in lower case; empty if there is no dot. */
  public String extension() {
    int dot = name.lastIndexOf('.');
    return dot > name.lastIndexOf('/') ? name.substring(dot + 1).toLowerCase(Locale.ROOT) : "";
  }

  private static boolean isHidden(Path below) {
    for (int i = 0; i < below.getNameCount(); i++) {
      String part = below.getName(i).toString();
      // A folder such as _region=eu is a partition, and its rows reach readers.
      boolean partition = i < below.getNameCount() - 1 && part.contains("=");
      if (!partition && (part.startsWith("_") || part.startsWith("."))) {
        return true;
      }
    }
    return false;
  }
}
