package dev.penstock.quality.internal.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds repeats and orphans among any number of keys, in bounded memory. Each key goes to one of
 * 256 buckets by its hash, and full buckets spill to a file. Equal keys share a bucket, so buckets
 * are compared one at a time, and one that is still too large is split again.
 */
final class KeyLog {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** In place of an ordinal, marks a key that others may refer to. */
  static final long TARGET = -1;

  private static final int BUCKETS = 256;
  private static final int HEADER = Integer.BYTES + Long.BYTES;
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int SET_BYTES = 1 << 24;

  private interface KeyVisitor {
    /** Returns whether to go on. */
    boolean visit(byte[] bytes, int offset, int length, long ordinal);
  }

  private final int blockBytes;
  private final int setBytes;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final KeySpillFile file = new KeySpillFile(BUCKETS);
  private final byte[][] blocks = new byte[BUCKETS][0];
  private final int[] used = new int[BUCKETS];

  /** Makes one of {@code sharing} logs, which divide the memory of a check among them. */
  KeyLog(int sharing) {
    this(Math.max(1 << 10, BLOCK_BYTES / sharing), SET_BYTES);
  }

  KeyLog(int blockBytes, int setBytes) {
    this.blockBytes = blockBytes;
    this.setBytes = setBytes;
  }

  void add(KeyBytes key, long ordinal) {
    add(key.bytes(), 0, key.length(), ordinal);
  }

  /** Counts the keys that repeat an earlier one. */
  RowCounter repeats() throws InterruptedException {
    RowCounter found = new RowCounter();
    resolve(false, new KeySet(setBytes), found);
    return found;
  }

  /** Counts the keys that are not among the {@link #TARGET}s. */
  RowCounter orphans() throws InterruptedException {
    RowCounter found = new RowCounter();
    resolve(true, new KeySet(setBytes), found);
    return found;
  }

  void close() {
    Arrays.fill(blocks, new byte[0]);
    file.close();
  }

  private boolean add(byte[] bytes, int offset, int length, long ordinal) {
    int bucket = (int) (KeySet.hash(seed, bytes, offset, length) >>> 56);
    int size = HEADER + length;
    if (used[bucket] + size > blockBytes) {
      spill(bucket);
    }
    int at = used[bucket];
    if (at + size > blocks[bucket].length) {
      blocks[bucket] =
          Arrays.copyOf(blocks[bucket], Math.max(at + size, Math.min(blockBytes, 2 * (at + size))));
    }
    INTS.set(blocks[bucket], at, length);
    LONGS.set(blocks[bucket], at + Integer.BYTES, ordinal);
    System.arraycopy(bytes, offset, blocks[bucket], at + HEADER, length);
    used[bucket] += size;
    if (size > blockBytes) {
      spill(bucket);
      blocks[bucket] = new byte[0];
    }
    return true;
  }

  private void spill(int bucket) {
    if (used[bucket] > 0) {
      file.append(bucket, blocks[bucket], used[bucket]);
      used[bucket] = 0;
    }
  }

  private void resolve(boolean orphans, KeySet set, RowCounter found) throws InterruptedException {
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      RowCounter own = new RowCounter();
      set.clear();
      boolean fits =
          visit(
              bucket,
              (bytes, offset, length, ordinal) -> {
                if ((!orphans || ordinal == TARGET)
                    && !set.add(bytes, offset, length)
                    && !orphans) {
                  own.addValue(ordinal);
                }
                return !set.isFull();
              });
      if (!fits) {
        split(bucket, orphans, set, found);
        continue;
      }
      if (orphans) {
        visit(
            bucket,
            (bytes, offset, length, ordinal) -> {
              if (ordinal != TARGET && !set.contains(bytes, offset, length)) {
                own.addValue(ordinal);
              }
              return true;
            });
      }
      found.addAll(own);
    }
  }

  private void split(int bucket, boolean orphans, KeySet set, RowCounter found)
      throws InterruptedException {
    KeyLog finer = new KeyLog(blockBytes, setBytes);
    try {
      visit(bucket, finer::add);
      finer.resolve(orphans, set, found);
    } finally {
      finer.close();
    }
  }

  /** Visits a bucket's keys in the order in which they came; false if the visitor stopped. */
  private boolean visit(int bucket, KeyVisitor visitor) throws InterruptedException {
    for (int i = 0; i < file.blocks(bucket); i++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (!visit(file.read(bucket, i), file.length(bucket, i), visitor)) {
        return false;
      }
    }
    return visit(blocks[bucket], used[bucket], visitor);
  }

  private static boolean visit(byte[] block, int end, KeyVisitor visitor) {
    for (int at = 0; at < end; ) {
      int length = (int) INTS.get(block, at);
      if (!visitor.visit(block, at + HEADER, length, (long) LONGS.get(block, at + Integer.BYTES))) {
        return false;
      }
      at += HEADER + length;
    }
    return true;
  }
}
