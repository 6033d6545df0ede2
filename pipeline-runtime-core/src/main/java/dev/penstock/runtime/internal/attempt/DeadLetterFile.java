package dev.penstock.runtime.internal.attempt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the dead letters of one attempt to a file of JSON lines. The file stays below {@code
 * open/} until it is complete and durable.
 */
final class DeadLetterFile {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final String SUFFIX = ".jsonl";
  private static final int MAX_LETTER = 4 << 20;

  private final ClaimedAttempt claim;
  private final PublicationStore upkeep;
  private final List<Closeable> readers = new ArrayList<>();
  private @Nullable FileOutputStream stream;
  private @Nullable Writer writer;
  private @Nullable Path file;
  private @Nullable IOException broken;
  private boolean committed;

  DeadLetterFile(ClaimedAttempt claim, PublicationStore upkeep) {
    this.claim = claim;
    this.upkeep = upkeep;
  }

  synchronized void add(String position, String reason, String content) {
    if (committed || (long) position.length() + reason.length() + content.length() > MAX_LETTER) {
      throw PipelineException.invalid(
          committed
              ? "Cannot reject a record: the job has returned. End its threads before it does."
              : "Cannot reject a record of more than 4 million characters. Keep it elsewhere, and reject a reference to it.");
    }
    try {
      Writer out = writer == null ? open() : writer;
      out.write(JsonCodec.write(new StoredDeadLetter(position, reason, content)) + "\n");
    } catch (IOException e) {
      // Remembered, since a job that swallowed this would otherwise publish without the record.
      broken = e;
      throw new UncheckedIOException(e);
    }
  }

  /** Makes the file durable and returns its path, or empty if nothing was rejected. */
  synchronized Optional<String> commit() throws IOException {
    if (broken != null) {
      throw broken;
    }
    if (!committed && writer != null && stream != null && file != null) {
      writer.flush();
      stream.getFD().sync();
      Path folder = folder();
      file = Files.move(file, folder.resolve(file.getFileName()), ATOMIC_MOVE);
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
    committed = true;
    return Optional.ofNullable(file).map(Path::toString);
  }

  /** Reads an earlier run's dead letters. The stream is closed when the attempt ends. */
  synchronized Stream<DeadLetter> read(Path source, long rejected) {
    try {
      DeadLetterReader reader = new DeadLetterReader(source, rejected);
      readers.add(reader);
      return reader.letters();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes this attempt's file unless the store recorded it, and the files of dead attempts. */
  synchronized void close(Optional<String> recorded) {
    committed = true;
    try {
      for (Closeable reader : readers) {
        reader.close();
      }
      if (stream != null && file != null) {
        stream.close();
        if (!recorded.equals(Optional.of(file.toString()))) {
          Files.deleteIfExists(file);
        }
      }
      deleteAbandoned(folder().resolve("open"));
    } catch (IOException | PipelineException e) {
      LOG.warn("Cannot clean up dead letters yet: {}", e.getMessage());
    }
  }

  private void deleteAbandoned(Path open) throws IOException {
    String[] names = requireNonNullElse(open.toFile().list(), new String[0]);
    Set<String> attempts = Stream.of(names).map(name -> name.replace(SUFFIX, "")).collect(toSet());
    if (attempts.isEmpty()) {
      return;
    }
    for (var attempt : upkeep.standings(attempts).entrySet()) {
      if (attempt.getValue() == PublicationStore.StagingState.DEAD) {
        Files.deleteIfExists(open.resolve(attempt.getKey() + SUFFIX));
      }
    }
  }

  // A channel is not used, since an interrupt of any writing thread would close it.
  private Writer open() throws IOException {
    Path path =
        Files.createDirectories(folder().resolve("open")).resolve(claim.attemptId() + SUFFIX);
    stream = new FileOutputStream(path.toFile());
    file = path;
    writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    return writer;
  }

  private Path folder() {
    return claim.site().deadLetterFolder(claim.spec(), claim.folder(), claim.references());
  }

  /** One line of the file. It holds data, so {@code toString} shows none of it. */
  record StoredDeadLetter(String position, String reason, String content) implements DeadLetter {
    @Override
    public String toString() {
      return "a dead letter";
    }
  }
}
