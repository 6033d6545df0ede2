package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads the names and sizes of a version's files where they are, since the store has only totals.
 */
public final class VersionFiles {
  private VersionFiles() {}

  /** See {@link StoredVersion#files}. */
  public static Map<String, Long> of(StoredVersion version) {
    if (version.fileCount() == 0) {
      return Map.of();
    }
    if (version.isDeleted()) {
      throw cannot(version, "they have been deleted. Use fileCount() and sizeBytes()");
    }
    SortedMap<String, Long> files;
    try {
      files =
          LocationSyntax.isUri(version.storageRef())
              ? remote(version.storageRef())
              : local(Path.of(version.storageRef()));
    } catch (IOException e) {
      throw cannot(version, IoErrors.describe(e) + ". Ask on a machine that reaches them");
    }
    if (!FileTotals.of(files).equals(version.totals())) {
      throw cannot(
          version,
          "%s no longer holds what was sealed. Restore that folder, or reprocess its run"
              .formatted(version.storageRef()));
    }
    return Collections.unmodifiableSortedMap(files);
  }

  // A program that only reads the store has no sink on its classpath, so none is asked.
  private static SortedMap<String, Long> local(Path folder) throws IOException {
    SortedMap<String, Long> files = new TreeMap<>();
    try (Stream<Path> found =
        Files.find(folder, Integer.MAX_VALUE, (file, attributes) -> attributes.isRegularFile())) {
      for (Path file : found.toList()) {
        files.put(
            folder.relativize(file).toString().replace(File.separatorChar, '/'), Files.size(file));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return files;
  }

  private static SortedMap<String, Long> remote(String folder) throws IOException {
    if (InstalledSinks.openFor(folder).orElse(null) instanceof VersionedSink sink) {
      return sink.listFiles(folder);
    }
    throw new IOException("reading " + folder + " takes Spark and pipeline-spark");
  }

  private static PipelineException cannot(StoredVersion version, String cause) {
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot list the files of version %s of %s: %s."
            .formatted(version.version(), version.slot(), cause));
  }
}
