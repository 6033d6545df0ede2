package dev.penstock.quality.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A temporary file for the blocks that a {@link KeyLog} spills. Only this user can read it. On
 * POSIX it is unlinked as it is opened, so a crash leaves no keys behind.
 */
final class KeySpillFile {
  private static final Logger LOG = LoggerFactory.getLogger(KeySpillFile.class);

  /** Tells this file's failures from those of the job's own iterators. */
  static final class FailedException extends IOException {
    FailedException(IOException cause) {
      super(IoErrors.describe(cause), cause);
    }

    JobFailure asJobFailure() {
      return new JobFailure(
          FailureClass.RESOURCE_EXHAUSTED,
          "Cannot keep keys in %s: %s. Make room, or set java.io.tmpdir to another folder."
              .formatted(System.getProperty("java.io.tmpdir"), getMessage()),
          this);
    }
  }

  private record FileBlock(long position, int length) {}

  private final List<List<FileBlock>> index;
  private byte[] buffer = new byte[0];
  private @Nullable FileChannel channel;
  private long size;

  KeySpillFile(int buckets) {
    index = Stream.<List<FileBlock>>generate(ArrayList::new).limit(buckets).toList();
  }

  void append(int bucket, byte[] bytes, int length) {
    try {
      if (channel == null) {
        channel =
            FileChannel.open(
                Files.createTempFile("pipeline-keys-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      index.get(bucket).add(new FileBlock(size, length));
      for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length); rest.hasRemaining(); ) {
        size += channel.write(rest, size);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(new FailedException(e));
    }
  }

  int blocks(int bucket) {
    return index.get(bucket).size();
  }

  int length(int bucket, int number) {
    return index.get(bucket).get(number).length();
  }

  /** Reads a block into the start of an array, which is valid until the next call. */
  byte[] read(int bucket, int number) {
    FileBlock block = index.get(bucket).get(number);
    if (buffer.length < block.length()) {
      buffer = new byte[block.length()];
    }
    try {
      for (ByteBuffer rest = ByteBuffer.wrap(buffer, 0, block.length()); rest.hasRemaining(); ) {
        if (requireNonNull(channel).read(rest, block.position() + rest.position()) < 0) {
          throw new EOFException("the file was cut short");
        }
      }
      return buffer;
    } catch (IOException e) {
      throw new UncheckedIOException(new FailedException(e));
    }
  }

  void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot close a temporary file: {}.", IoErrors.describe(e));
    }
  }
}
