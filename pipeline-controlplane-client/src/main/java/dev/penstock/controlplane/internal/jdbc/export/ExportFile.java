package dev.penstock.controlplane.internal.jdbc.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.StoreExport;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;

/**
 * The file that an export goes to. It appears whole or not at all, and replaces only an earlier
 * export of the same store.
 */
public final class ExportFile {
  private static final int HEADER_BYTES = 500;
  private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

  /** Writes the lines of an export. */
  public interface ExportContent {
    StoreExport writeTo(OutputStream out) throws IOException;
  }

  private final Path file;
  private final String storeName;
  private final Supplier<String> storeId;

  public ExportFile(Path file, String storeName, Supplier<String> storeId) {
    this.file = file.toAbsolutePath();
    this.storeName = storeName;
    this.storeId = storeId;
  }

  /** Reads an export through, and fails unless it is whole. */
  public static StoreExport verify(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return ExportReader.read(in, new ExportReader.ExportListener() {});
    }
  }

  public StoreExport write(ExportContent content) {
    if (Files.isDirectory(file)) {
      throw refused("it is a folder. Name a file in it");
    }
    if (!Files.isDirectory(file.resolveSibling(""))) {
      throw refused("its folder does not exist. Check the path");
    }
    try {
      if (file.equals(STANDARD_OUTPUT)) {
        // Opening this path again would replace a file behind it, and fail for a socket.
        return content.writeTo(new FileOutputStream(FileDescriptor.out));
      }
      if (!Files.exists(file)) {
        return replace(file, content);
      }
      if (Files.isRegularFile(file)) {
        requireEarlierExport();
        return replace(file.toRealPath(), content);
      }
      try (OutputStream pipe = Files.newOutputStream(file, StandardOpenOption.WRITE)) {
        return content.writeTo(pipe);
      }
    } catch (IOException e) {
      throw new PipelineException(ExitCode.FAILED, cannot(IoErrors.describe(e)));
    }
  }

  PipelineException refused(String cause) {
    return PipelineException.invalid(cannot(cause));
  }

  private void requireEarlierExport() throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(HEADER_BYTES), UTF_8);
      if (!start.isEmpty() && !start.startsWith(ExportFormat.START)) {
        throw refused("it exists, and is no earlier export. Name another file, or delete it");
      }
      if (!start.isEmpty() && !start.contains("\"storeId\":\"" + storeId.get() + "\"")) {
        throw refused(
            "it is the export of another store than %s. Check PIPELINE_STORE and PIPELINE_HOME, or name another file"
                .formatted(storeName));
      }
    }
  }

  private static StoreExport replace(Path target, ExportContent content) throws IOException {
    Path folder = target.resolveSibling("");
    Path draft = Files.createTempFile(folder, ".store-export-", ".part");
    try {
      StoreExport written;
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written = content.writeTo(Channels.newOutputStream(channel));
        channel.force(true);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
        entries.force(true);
      }
      return written;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private String cannot(String cause) {
    return "Cannot export the store to " + file + ": " + cause + ".";
  }
}
