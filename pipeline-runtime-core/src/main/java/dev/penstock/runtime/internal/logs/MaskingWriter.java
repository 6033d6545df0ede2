package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.logs.OutputBacklog.OutputBatch;
import dev.penstock.runtime.internal.logs.OutputBacklog.OutputChunk;
import dev.penstock.runtime.internal.spec.LogSpec;
import java.io.IOException;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Masks each of a job's streams by itself, and writes their lines to one log. Bytes that cannot be
 * written become a gap, so the log goes on if the disk has room again.
 */
final class MaskingWriter {
  private static final int WRITE_BYTES = 256 << 10;

  private interface DiskWork {
    void run() throws IOException;
  }

  private final AttemptLog log;
  private final LogSpec limits;
  private final Consumer<IOException> onFailure;
  private final Map<JobStream, OutputMasker> maskers = new EnumMap<>(JobStream.class);
  private final StringBuilder masked = new StringBuilder();
  private long offset;

  MaskingWriter(
      AttemptLog log, LogSpec limits, Collection<String> secrets, Consumer<IOException> onFailure) {
    this.log = log;
    this.limits = limits;
    this.onFailure = onFailure;
    List<String> spellings = KnownSecrets.spellings(secrets);
    for (JobStream stream : JobStream.values()) {
      maskers.put(stream, new OutputMasker(spellings));
    }
  }

  /** Makes the log, or continues it. It goes on no earlier than at the given offset. */
  void open(long earliest) {
    offset = earliest;
    attempt(
        () -> {
          offset = Math.max(earliest, log.end());
          log.append(offset, new byte[0], limits);
          log.setClosed(false);
        });
  }

  /** Returns how many bytes the batch held. Even an empty one keeps the log from expiring. */
  long write(OutputBatch batch) {
    long bytes = write(batch.head);
    long gap = batch.gapBytes;
    for (Map.Entry<JobStream, Boolean> cut : batch.cuts.entrySet()) {
      OutputMasker masker = masker(cut.getKey());
      masked.append(masker.endBeforeGap());
      gap += masker.heldBytes();
      masker.resumeAfterGap(cut.getValue());
    }
    flush();
    offset += gap;
    bytes += write(batch.tail);
    flush();
    attempt(log.folder()::touch);
    return bytes;
  }

  /** A log whose last bytes could not be written stays open, which tells its readers so. */
  void close() {
    maskers.values().forEach(masker -> masked.append(masker.finish()));
    flush();
    attempt(() -> log.setClosed(log.end() >= offset));
  }

  private long write(Deque<OutputChunk> chunks) {
    long bytes = 0;
    for (OutputChunk chunk = chunks.poll(); chunk != null; chunk = chunks.poll()) {
      OutputMasker masker = masker(chunk.stream);
      masked.append(chunk.length == 0 ? masker.finish() : masker.write(chunk.bytes, chunk.length));
      offset += masker.takeDropped();
      bytes += chunk.length;
      if (masked.length() >= WRITE_BYTES) {
        flush();
      }
    }
    return bytes;
  }

  private void flush() {
    byte[] bytes = masked.toString().getBytes(ISO_8859_1);
    masked.setLength(0);
    if (bytes.length > 0) {
      attempt(() -> log.append(offset, bytes, limits));
      offset += bytes.length;
    }
  }

  private OutputMasker masker(JobStream stream) {
    return requireNonNull(maskers.get(stream));
  }

  private void attempt(DiskWork work) {
    try {
      work.run();
    } catch (IOException e) {
      onFailure.accept(e);
    }
  }
}
