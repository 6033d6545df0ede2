package dev.penstock.spark.internal.sink.hadoop;

import dev.penstock.runtime.spi.sink.FileManifest;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Takes a file's digest from its storage, and reads the file only if the storage has none. */
record HadoopFileDigests(FileSystem disk) {
  private static final String SHA_256 = "sha256:";

  FileManifest.Entry of(FileStatus file) throws IOException {
    if (file instanceof EtagSource tagged
        && tagged.getEtag() != null
        && !tagged.getEtag().isBlank()) {
      return new FileManifest.Entry(file.getLen(), "etag:" + word(tagged.getEtag()));
    }
    FileChecksum checksum = disk.getFileChecksum(file.getPath());
    if (checksum == null || checksum.getLength() == 0) {
      return read(file);
    }
    return new FileManifest.Entry(
        file.getLen(),
        word(checksum.getAlgorithmName()) + ":" + HexFormat.of().formatHex(checksum.getBytes()));
  }

  /**
   * Digests a file in the way that the record was made, since the file may have moved to a storage
   * with checksums of its own.
   */
  FileManifest.Entry comparableTo(FileManifest.Entry recorded, FileStatus file) throws IOException {
    return recorded.digest().startsWith(SHA_256) ? read(file) : of(file);
  }

  private FileManifest.Entry read(FileStatus file) throws IOException {

    // Hadoop's local checksums would make a changed file unreadable, so that it could not be
    // reported as changed.
    FileSystem plain = disk instanceof ChecksumFileSystem local ? local.getRawFileSystem() : disk;
    try (InputStream in = plain.open(file.getPath())) {
      return FileManifest.Entry.read(in);
    }
  }

  /**
   * Removes quotes and spaces, since a storage may quote an ETag in one kind of answer and not in
   * another.
   */
  private static String word(String text) {
    return text.replaceAll("[\\x00-\\x20\"]", "");
  }
}
