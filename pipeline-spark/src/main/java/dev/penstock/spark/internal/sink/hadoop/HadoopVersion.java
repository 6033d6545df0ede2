package dev.penstock.spark.internal.sink.hadoop;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The files of one version of a slot, and the manifest of their digests that lies beside them. */
record HadoopVersion(HadoopFolders folders, AssetSlot slot, String folder) {
  static final String MANIFEST = "_penstock_manifest";

  /**
   * Writes the manifest, and describes the version. It is empty if a file was written while the
   * digests were being taken.
   */
  Optional<Sink.Sealed> seal() throws IOException {
    SortedMap<String, FileStatus> files = files();
    SortedMap<String, FileManifest.Entry> entries = new TreeMap<>();
    for (Map.Entry<String, FileStatus> file : files.entrySet()) {
      entries.put(file.getKey(), new HadoopFileDigests(folders.disk()).of(file.getValue()));
    }
    FileManifest manifest = new FileManifest(entries);
    folders.delete(manifestFile());
    folders.put(manifestFile(), manifest.text());
    SortedMap<String, FileStatus> after = files();
    return sizes(after).equals(manifest.sizes()) && newest(after).equals(newest(files))
        ? Optional.of(sealed(manifest))
        : Optional.empty();
  }

  /**
   * Describes the version from its manifest, or from its folder if it is of format 1 and has none.
   */
  Sink.Sealed describe() throws IOException {
    if (!folders.disk().exists(manifestFile())) {
      SortedMap<String, FileStatus> files = folders.files(new Path(folder));
      return sealed(sizes(files), newest(files));
    }
    return sealed(
        manifest()
            .orElseThrow(
                () ->
                    new SinkException(
                        FailureClass.CONFIG_OR_BUG, manifestFile() + " is damaged. Restore it")));
  }

  /**
   * A clause for each difference from what was sealed.
   *
   * @param quick whether to trust a file that has its size and is older than the manifest
   */
  List<String> damage(Sink.Sealed sealed, boolean quick) throws IOException {
    if (!FileManifest.isDigest(sealed.fingerprint())) {
      return damageInFormat1(sealed);
    }
    Optional<FileManifest> manifest =
        manifest().filter(found -> found.digest().equals(sealed.fingerprint()));
    if (manifest.isEmpty()) {
      return List.of(
          MANIFEST + (folders.disk().exists(manifestFile()) ? " has changed" : " is missing"));
    }
    long trustedBefore =
        quick ? folders.disk().getFileStatus(manifestFile()).getModificationTime() : Long.MIN_VALUE;
    SortedMap<String, FileManifest.Entry> found = new TreeMap<>();
    for (Map.Entry<String, FileStatus> each : files().entrySet()) {
      FileManifest.Entry recorded = manifest.get().files().get(each.getKey());
      FileStatus file = each.getValue();
      found.put(
          each.getKey(),
          recorded == null
                  || recorded.size() != file.getLen()
                  || file.getModificationTime() < trustedBefore
              ? FileManifest.Entry.ofSize(file.getLen())
              : new HadoopFileDigests(folders.disk()).comparableTo(recorded, file));
    }
    return manifest.get().differences(new FileManifest(found));
  }

  /** Format 1 recorded names and sizes, and as the fingerprint the time of the newest file. */
  private List<String> damageInFormat1(Sink.Sealed sealed) throws IOException {
    SortedMap<String, FileStatus> files = folders.files(new Path(folder));
    List<String> differences =
        sealed.files().isEmpty()
            ? List.of()
            : FileManifest.ofSizes(sealed.files()).differences(FileManifest.ofSizes(sizes(files)));
    return differences.isEmpty() && !newest(files).equals(sealed.fingerprint())
        ? List.of("the time of its newest file has changed")
        : differences;
  }

  private Optional<FileManifest> manifest() throws IOException {
    Optional<String> text;
    try {
      text = folders.read(manifestFile());
    } catch (ChecksumException e) {
      return Optional.empty();
    }
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(FileManifest.parse(text.get()));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The data files, and the schema file, which decides how they are read. */
  private SortedMap<String, FileStatus> files() throws IOException {
    SortedMap<String, FileStatus> files = folders.files(new Path(folder));
    try {
      files.put(
          HadoopFolders.SCHEMA_FILE,
          folders.disk().getFileStatus(new Path(folder, HadoopFolders.SCHEMA_FILE)));
    } catch (FileNotFoundException e) {
      // Only text formats have a schema file.
    }
    return files;
  }

  private Path manifestFile() {
    return new Path(folder, MANIFEST);
  }

  private Sink.Sealed sealed(FileManifest manifest) {
    return sealed(manifest.sizes(), manifest.digest());
  }

  private Sink.Sealed sealed(SortedMap<String, Long> sizes, String fingerprint) {
    SortedMap<String, Long> data = new TreeMap<>(sizes);
    data.remove(HadoopFolders.SCHEMA_FILE);
    return new Sink.Sealed(slot, folder, data, Optional.empty(), fingerprint);
  }

  private static SortedMap<String, Long> sizes(SortedMap<String, FileStatus> files) {
    SortedMap<String, Long> sizes = new TreeMap<>();
    files.forEach((name, file) -> sizes.put(name, file.getLen()));
    return sizes;
  }

  private static String newest(SortedMap<String, FileStatus> files) {
    return Long.toString(
        files.values().stream().mapToLong(FileStatus::getModificationTime).max().orElse(0));
  }
}
