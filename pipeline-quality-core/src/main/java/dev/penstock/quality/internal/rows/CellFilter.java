package dev.penstock.quality.internal.rows;

import org.jspecify.annotations.Nullable;

/** A quick test of one value. It may hold back a good value, but never passes a bad one. */
public interface CellFilter {
  default boolean passes(long number) {
    return false;
  }

  default boolean passes(double number) {
    return false;
  }

  boolean passes(@Nullable Object cell);
}
