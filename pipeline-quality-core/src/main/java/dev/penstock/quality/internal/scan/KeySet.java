package dev.penstock.quality.internal.scan;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** A hash set of byte strings, packed into a few arrays. */
final class KeySet {
  private static final int SLOT_BYTES = 24;

  private final long seed = ThreadLocalRandom.current().nextLong();
  private final int maxBytes;
  private byte[] bytes = new byte[256];
  private int[] ends = new int[16];

  /**
   * Each slot has the high half of a key's hash, then the key's number from 1. A free slot is 0.
   */
  private long[] slots = new long[32];

  private int size;

  KeySet(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Returns whether the key is new. */
  boolean add(byte[] key, int offset, int length) {
    long hash = hash(seed, key, offset, length) >>> 32;
    int slot = find(hash, key, offset, length);
    if (slots[slot] != 0) {
      return false;
    }
    int start = ends[size];
    if (start + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(start + length, Math.min(2 * bytes.length, maxBytes)));
    }
    System.arraycopy(key, offset, bytes, start, length);
    ends[++size] = start + length;
    slots[slot] = hash << 32 | size;
    if (size + 1 == ends.length) {
      grow();
    }
    return true;
  }

  boolean contains(byte[] key, int offset, int length) {
    return slots[find(hash(seed, key, offset, length) >>> 32, key, offset, length)] != 0;
  }

  /** A set of one key is never full, since no split would make it smaller. */
  boolean isFull() {
    return size > 1 && ends[size] + (long) SLOT_BYTES * size > maxBytes;
  }

  void clear() {
    if (size > 0) {
      Arrays.fill(slots, 0);
      size = 0;
    }
  }

  /** The hash is seeded, so that no data can be crafted to fill one bucket. */
  static long hash(long seed, byte[] key, int offset, int length) {
    long hash = seed + length;
    int at = offset;
    for (; at + Long.BYTES <= offset + length; at += Long.BYTES) {
      hash = mix(hash ^ (long) KeyLog.LONGS.get(key, at));
    }
    long tail = 0;
    for (; at < offset + length; at++) {
      tail = tail << 8 | (key[at] & 0xff);
    }
    return mix(hash ^ tail);
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 29)) * 0xbf58476d1ce4e5b9L;
    return mixed ^ (mixed >>> 32);
  }

  private int find(long hash, byte[] key, int offset, int length) {
    int mask = slots.length - 1;
    for (int slot = (int) hash & mask; ; slot = (slot + 1) & mask) {
      int number = (int) slots[slot];
      if (number == 0
          || (slots[slot] >>> 32 == hash
              && Arrays.equals(
                  bytes, ends[number - 1], ends[number], key, offset, offset + length))) {
        return slot;
      }
    }
  }

  private void grow() {
    long[] old = slots;
    ends = Arrays.copyOf(ends, 2 * ends.length);
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }
}
