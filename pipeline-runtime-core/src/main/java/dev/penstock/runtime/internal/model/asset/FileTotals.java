package dev.penstock.runtime.internal.model.asset;

import java.util.Map;

/** How many files a version has, and their size together. The store keeps no file names. */
public record FileTotals(long count, long bytes) {
  public static final FileTotals NONE = new FileTotals(0, 0);

  public static FileTotals of(Map<String, Long> sizes) {
    return new FileTotals(sizes.size(), sizes.values().stream().mapToLong(size -> size).sum());
  }

  public FileTotals plus(FileTotals other) {
    return new FileTotals(count + other.count, bytes + other.bytes);
  }
}
