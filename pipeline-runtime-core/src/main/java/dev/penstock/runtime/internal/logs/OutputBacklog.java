package dev.penstock.runtime.internal.logs;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Output that has been printed and not yet masked, in memory only. It never makes a job wait. When
 * it is full it drops the oldest bytes after the head, which the log's bound would drop anyway, so
 * a flood of output costs one copy and is neither searched nor written. Thread-safe.
 */
final class OutputBacklog {
  private static final int CHUNK_BYTES = 64 << 10;

  /** Bounds the memory for two streams that take turns with a few bytes each. */
  private static final int MAX_CHUNKS = 200_000;

  /** Consecutive bytes of one stream. An empty chunk marks that stream's end. */
  static final class OutputChunk {
    final byte[] bytes;
    JobStream stream;
    int length;

    private OutputChunk(JobStream stream, int capacity) {
      this.stream = stream;
      bytes = new byte[capacity];
    }
  }

  /** The chunks before and after a gap, which is usually empty. */
  static final class OutputBatch {
    final Deque<OutputChunk> head = new ArrayDeque<>();
    final Deque<OutputChunk> tail = new ArrayDeque<>();

    /** For each stream that lost bytes in the gap, whether the gap ends inside a line. */
    final Map<JobStream, Boolean> cuts = new EnumMap<>(JobStream.class);

    long gapBytes;
    long tailBytes;
  }

  private final long tailLimit;
  private long headRoom;
  private OutputBatch batch = new OutputBatch();
  private @Nullable OutputChunk spare;
  private boolean closed;

  OutputBacklog(long maxBytes) {
    headRoom = AttemptLog.headBytes(maxBytes);
    tailLimit = AttemptLog.tailBytes(maxBytes);
  }

  synchronized void add(JobStream stream, ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      boolean inHead = headRoom > 0 && batch.head.size() < MAX_CHUNKS;
      OutputChunk chunk = withRoom(inHead ? batch.head : batch.tail, stream, bytes.remaining());
      int length = Math.min(bytes.remaining(), chunk.bytes.length - chunk.length);
      bytes.get(chunk.bytes, chunk.length, length);
      chunk.length += length;
      headRoom = inHead ? headRoom - length : 0;
      batch.tailBytes += inHead ? 0 : length;
    }
    dropOldest();
    notifyAll();
  }

  /** Frees memory by widening the gap over the whole tail, and over bytes that found no room. */
  synchronized void dropTail(JobStream stream, int refusedBytes) {
    while (!batch.tail.isEmpty()) {
      dropFirst();
    }
    headRoom = 0;
    batch.gapBytes += refusedBytes;
    batch.cuts.put(stream, true);
  }

  synchronized void endStream(JobStream stream) {
    (headRoom > 0 ? batch.head : batch.tail).add(new OutputChunk(stream, 0));
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Takes all that has come, after waiting for output, the close or the timeout. */
  synchronized OutputBatch take(Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!closed
        && batch.head.isEmpty()
        && batch.tail.isEmpty()
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    OutputBatch taken = batch;
    batch = new OutputBatch();
    return taken;
  }

  private OutputChunk withRoom(Deque<OutputChunk> chunks, JobStream stream, int wanted) {
    OutputChunk last = chunks.peekLast();
    int grown = 0;
    if (last != null && last.stream == stream) {
      if (last.length < last.bytes.length) {
        return last;
      }
      grown = 2 * last.bytes.length;
    }
    int capacity = Math.min(CHUNK_BYTES, Math.max(wanted, grown));
    OutputChunk chunk = spare;
    if (chunk != null && chunk.bytes.length == capacity) {
      spare = null;
      chunk.stream = stream;
      chunk.length = 0;
    } else {
      chunk = new OutputChunk(stream, capacity);
    }
    chunks.add(chunk);
    return chunk;
  }

  private void dropOldest() {
    while (!batch.tail.isEmpty()
        && (batch.tailBytes - batch.tail.element().length >= tailLimit
            || batch.tail.size() > MAX_CHUNKS)) {
      dropFirst();
    }
  }

  private void dropFirst() {
    OutputChunk oldest = batch.tail.remove();
    batch.tailBytes -= oldest.length;
    batch.gapBytes += oldest.length;
    batch.cuts.put(oldest.stream, oldest.length > 0 && oldest.bytes[oldest.length - 1] != '\n');
    spare = oldest;
  }
}
