package dev.penstock.spark.internal.quality;

import java.util.List;
import java.util.stream.Stream;

/**
 * The hashes that a key has more than once, each as often as it repeats.
 *
 * @param hashes more than {@link #MAX} only to say that there are too many
 */
record Suspects(List<Long> hashes) {
  static final int MAX = 10_000;

  boolean areTooMany() {
    return hashes.size() > MAX;
  }

  Suspects plus(Suspects other) {
    return new Suspects(
        Stream.concat(hashes.stream(), other.hashes.stream()).limit(MAX + 1).toList());
  }
}
