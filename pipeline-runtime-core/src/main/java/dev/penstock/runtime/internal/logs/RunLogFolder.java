package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder with the logs of one run, which is named for the run's id. It says how long it is to
 * be kept, so that it expires without a store or a definition.
 */
public record RunLogFolder(Path path) {
  private static final Pattern RUN_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final String LIFETIME = "keep-for";
  private static final Pattern OUR_FILE =
      Pattern.compile("attempt-\\d{1,9}\\.(\\d{18}\\.log|closed)");

  /** Empty for an id that Penstock did not make, so that no id can name another folder. */
  static Optional<RunLogFolder> in(Path location, String runId) {
    return Optional.of(runId)
        .filter(RUN_ID.asMatchPredicate())
        .map(id -> new RunLogFolder(location.resolve(id)));
  }

  /** Opens a file for writing. If it is new, only its owner can read it. */
  static FileChannel open(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
        permissions("rw-------"));
  }

  static void write(Path file, String text) throws IOException {
    try (FileChannel out = open(file)) {
      out.write(UTF_8.encode(text));
      out.truncate(out.position());
    }
  }

  void create(Duration keepFor) throws IOException {
    if (!Files.isDirectory(path.resolveSibling(""))) {
      Files.createDirectories(path.resolveSibling(""));
    }
    Files.createDirectories(path, permissions("rwx------"));
    write(path.resolve(LIFETIME), keepFor + "\n");
  }

  /** Starts the folder's lifetime again. */
  void touch() throws IOException {
    Files.setLastModifiedTime(path.resolve(LIFETIME), FileTime.from(Instant.now()));
  }

  boolean exists() {
    return Files.exists(path.resolve(LIFETIME));
  }

  /** False also for a folder that is another user's, or that holds no logs. */
  boolean hasExpired(Instant now) {
    try {
      Path file = path.resolve(LIFETIME);
      Duration age = Duration.between(Files.getLastModifiedTime(file).toInstant(), now);
      return age.compareTo(Duration.parse(Files.readString(file).strip())) > 0;
    } catch (IOException | DateTimeParseException e) {
      return false;
    }
  }

  /** Deletes only Penstock's own files, and the folder if that empties it. */
  void delete() throws IOException {
    for (Path file : files()) {
      Files.deleteIfExists(file);
    }
    Files.deleteIfExists(path.resolve(LIFETIME));
    try {
      Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException e) {
      // Someone has put a file of their own here.
    }
  }

  /** The files of all attempts, in the order of their names. */
  List<Path> files() throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> OUR_FILE.matcher(file.getFileName().toString()).matches())
          .sorted()
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static FileAttribute<?> permissions(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
