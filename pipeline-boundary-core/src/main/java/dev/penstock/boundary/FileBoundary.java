package dev.penstock.boundary;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.boundary.internal.sink.directory.DurableFiles;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes whole files through a {@link Boundary}: a reader sees all of a file or none of it, also
 * after a crash. The content goes to a hidden file beside the target, which is flushed to disk and
 * then given the target's name. Missing folders are made.
 *
 * <p>Immutable and thread-safe. Calls fail with a {@link BoundaryFailure}.
 */
public final class FileBoundary {
  /** Writes a file's bytes; it may be run more than once. It may close the stream. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws Exception;
  }

  /** An operation on one path. */
  interface PathStep {
    void run(Path path) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);

  private final Boundary boundary;
  private final PathStep syncFolder;

  FileBoundary(Boundary boundary, PathStep syncFolder) {
    this.boundary = boundary;
    this.syncFolder = syncFolder;
  }

  public static FileBoundary of(Boundary boundary) {
    return new FileBoundary(boundary, FileBoundary::sync);
  }

  /** Makes or replaces a file, as an idempotent write. A replaced file's permissions are kept. */
  public void replace(Path file, Content content) {
    write(
        BoundaryCall.CallKind.IDEMPOTENT_WRITE,
        file,
        content,
        draft -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
  }

  /** Makes a file, or fails as CONFLICT if there is one. The file system must have hard links. */
  public void createNew(Path file, Content content) {
    // It links and does not rename, since a rename would replace a file that another writer had
    // just made.
    write(BoundaryCall.CallKind.WRITE, file, content, draft -> Files.createLink(file, draft));
  }

  private void write(BoundaryCall.CallKind kind, Path file, Content content, PathStep reveal) {
    Path folder = requireNonNullElse(file.toAbsolutePath().getParent(), file);
    BoundaryCall.CallStep<Path> step =
        progress -> {
          progress.enter(Phase.EXECUTE);
          DurableFiles.createDirectories(folder);
          Path draft = folder.resolve(".penstock-" + UUID.randomUUID() + ".tmp");
          try {
            fill(draft, file, content);
            progress.enter(Phase.COMMIT);
            reveal.run(draft);
          } finally {
            discard(draft);
          }
          progress.markPartlyStored();
          syncFolder.run(folder);
          return file;
        };

    boundary.touch(kind, () -> dataset(folder));
    boundary.call(kind, step, null);
  }

  /**
   * Names the folder for lineage. A file's name or a folder such as {@code city=Oslo} may be made
   * from the data, and is left out.
   */
  private DatasetName dataset(Path folder) {
    return boundary.scope().classification().compareTo(Classification.CONFIDENTIAL) >= 0
        ? new DatasetName(DatasetName.OURS, boundary.name())
        : DatasetName.ofLocation(
            folder.normalize().toString().replaceFirst("(?s)(?<=/)[^/]*=.*", ""));
  }

  private static void fill(Path draft, Path file, Content content) throws Exception {
    // The content may close its stream, so the flush to disk needs a channel of its own.
    try (FileChannel channel =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
        PosixFileAttributeView old = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (old != null && Files.isRegularFile(file)) {
          Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
        }
        content.writeTo(out);
      }
      channel.force(true);
    }
  }

  private static void discard(Path draft) {
    try {
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      LOG.warn(
          "Cannot delete {}: {}. Delete it by hand.", draft.getFileName(), e.getClass().getName());
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
