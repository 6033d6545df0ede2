package dev.penstock.spark.internal.quality;

/** A set of longs other than zero, which does not box them. */
final class LongSet {
  private long[] slots;
  private int size;

  LongSet(int expected) {
    slots = new long[Integer.highestOneBit(3 * expected + 16)];
  }

  /** Adds a hash, and returns whether it is new. */
  boolean add(long hash) {
    if (!put(slots, hash)) {
      return false;
    }
    if (++size > slots.length / 4 * 3) {
      long[] larger = new long[2 * slots.length];
      for (long each : slots) {
        if (each != 0) {
          put(larger, each);
        }
      }
      slots = larger;
    }
    return true;
  }

  private static boolean put(long[] slots, long hash) {
    int mask = slots.length - 1;
    int at = (int) hash & mask;
    while (slots[at] != 0 && slots[at] != hash) {
      at = (at + 1) & mask;
    }
    boolean free = slots[at] == 0;
    slots[at] = hash;
    return free;
  }
}
