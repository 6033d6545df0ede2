package dev.penstock.spark.internal.sink.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The files and folders below an asset's location on a Hadoop file system. Files are written where
 * they will stay, since an object store renames by copying.
 */
public record HadoopFolders(FileSystem disk, String root) {
  /**
   * The column that partition folders are named after. Spark drops that column from the files, so
   * it cannot be the data's own.
   */
  public static final String PARTITION = "penstock_partition";

  /** Holds the types of the text files beside it. It is sealed with them, but is not data. */
  public static final String SCHEMA_FILE = "_penstock_schema.json";

  private static final Pattern VERSION = Pattern.compile("\\w[\\w.-]*");

  /**
   * The schemes that show a new file whole or not at all; elsewhere a rename does that. Not every
   * object store belongs here: OBS, for one, can be set to show a file as soon as it is created.
   */
  private static final Pattern ATOMIC_CREATE = Pattern.compile("(s3[an]?|gs):.*");

  /** WASB creates an empty blob first, and renames by a copy that Azure may finish later. */
  private static final Pattern NOTHING_ATOMIC = Pattern.compile("(?i)wasbs?:.*");

  /** Refuses a file system on which {@link #put} cannot keep its promise. */
  static void requireAtomicPut(String root) throws SinkException {
    if (NOTHING_ATOMIC.matcher(root).matches()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "the WASB driver shows a file before its content, so readers could find a manifest empty. Use abfss:// on an account with a hierarchical namespace");
    }
  }

  public static String partitionFolder(String value) {
    return PARTITION + "=" + value;
  }

  static String folder(String root, String version, AssetSlot slot) {
    return root
        + "/versions/"
        + checked(version)
        + slot.partition().map(partition -> "/" + partitionFolder(partition.value())).orElse("");
  }

  /** What readers see in a folder, which must exist. */
  public static List<FileStatus> visible(FileSystem disk, Path folder) throws IOException {
    return Stream.of(disk.listStatus(folder))
        .filter(entry -> !isHidden(entry.getPath().getName()))
        .toList();
  }

  /**
   * Whether the name is that of a marker, a checksum or a committer's work folder, which no reader
   * takes for data.
   */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  Path version(String version) {
    return new Path(root + "/versions/" + checked(version));
  }

  Path version(String version, AssetSlot slot) {
    return new Path(folder(root, version, slot));
  }

  /** Holds an empty file for each attempt, by which clean-up finds a dead one. */
  Path staging() {
    return new Path(root + "/staging");
  }

  Path staging(String version) {
    return new Path(staging(), checked(version));
  }

  Path owner() {
    return new Path(root + "/_penstock/owner");
  }

  Path manifests(AssetSlot slot) {
    return new Path(
        root + "/current" + (slot.partitionName().isEmpty() ? "" : "/" + slot.partitionName()));
  }

  /** A folder's entries; none if there is no such folder. */
  List<FileStatus> list(Path folder) throws IOException {
    try {
      return List.of(disk.listStatus(folder));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** The data files below a folder, by their names there. */
  public SortedMap<String, FileStatus> files(Path folder) throws IOException {
    SortedMap<String, FileStatus> files = new TreeMap<>();
    for (FileStatus entry : list(folder)) {
      String name = entry.getPath().getName();
      if (isHidden(name)) {
        continue;
      }
      if (entry.isDirectory()) {
        files(entry.getPath()).forEach((below, file) -> files.put(name + "/" + below, file));
      } else {
        files.put(name, entry);
      }
    }
    return files;
  }

  /** A file's text; empty if there is no such file. */
  Optional<String> read(Path file) throws IOException {
    try (InputStream in = disk.open(file)) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Writes a file that nobody sees in part. One that is already there may stay as it is. */
  void put(Path target, String text) throws IOException {
    Path draft =
        ATOMIC_CREATE.matcher(root).matches()
            ? target
            : new Path(target.getParent(), "." + UUID.randomUUID());
    overwrite(draft, text);
    if (!draft.equals(target) && !rename(draft, target)) {
      delete(draft);
      if (!disk.exists(target)) {
        throw new IOException(target + " could not be put in place");
      }
    }
  }

  /** Writes in place, so a reader may find the file empty or half written. */
  void overwrite(Path file, String text) throws IOException {
    try (OutputStream out = disk.create(file, true)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  void delete(Path path) throws IOException {
    if (!disk.delete(path, true) && disk.exists(path)) {
      throw new IOException(path + " could not be deleted");
    }
  }

  /**
   * Renames a file, and returns false if the target exists. Some file systems throw in that case.
   */
  private boolean rename(Path draft, Path target) throws IOException {
    try {
      return disk.rename(draft, target);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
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
