package dev.penstock.spark.internal.quality;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** Packs the hashes of rows' keys into blocks for the shuffle, each for one bucket of one key. */
final class HashBlocks implements Iterator<Tuple2<Integer, long[]>> {
  /** The hash of a primary key with a null in it, which breaks the rule without repeating. */
  static final long ALWAYS_SUSPECT = 0;

  private static final int BUFFERED = 1 << 20;
  private static final int MIN_BLOCK = 16;
  private static final int MAX_BLOCK = 1 << 13;

  private final Iterator<Row> rows;
  private final int keys;
  private final int buckets;
  private final long[][] blocks;
  private final int[] sizes;
  private final Queue<Tuple2<Integer, long[]>> ready = new ArrayDeque<>();
  private boolean drained;

  HashBlocks(Iterator<Row> rows, int keys, int buckets) {
    this.rows = rows;
    this.keys = keys;
    this.buckets = buckets;
    sizes = new int[keys * buckets];
    blocks =
        new long[sizes.length][Math.max(MIN_BLOCK, Math.min(MAX_BLOCK, BUFFERED / sizes.length))];
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && !drained) {
      if (rows.hasNext()) {
        add(rows.next());
      } else {
        drained = true;
        IntStream.range(0, sizes.length).filter(slot -> sizes[slot] > 0).forEach(this::send);
      }
    }
    return !ready.isEmpty();
  }

  @Override
  public Tuple2<Integer, long[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void add(Row row) {
    for (int key = 0; key < keys; key++) {
      if (row.get(key) instanceof Long hash) {
        // The high bits choose the bucket, and leave the low ones to its set.
        int slot = key * buckets + (int) (((hash >>> 32) * buckets) >>> 32);
        blocks[slot][sizes[slot]++] = hash;
        if (sizes[slot] == blocks[slot].length) {
          send(slot);
        }
      }
    }
  }

  private void send(int slot) {
    ready.add(new Tuple2<>(slot, Arrays.copyOf(blocks[slot], sizes[slot])));
    sizes[slot] = 0;
  }
}
