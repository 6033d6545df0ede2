package dev.penstock.quality.internal.rows;

import org.jspecify.annotations.Nullable;

/** A quick look at a column's value. It may doubt a good value, but never passes a bad one. */
public interface Sieve {
  boolean passes(long number);

  boolean passes(double number);

  boolean passes(@Nullable Object cell);
}
