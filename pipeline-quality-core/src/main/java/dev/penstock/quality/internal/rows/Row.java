package dev.penstock.quality.internal.rows;

import org.jspecify.annotations.Nullable;

/** One row's cells, in the order in which the columns were asked for. */
public interface Row {
  /** The cell, or null if it is null or its column is a {@link Gap}. */
  @Nullable String text(int column);

  /** Whether the cell is an empty string that may be how its writer spells null. */
  boolean mayBeNull(int column);

  /** Whether the format leaves open if this is a row of nulls or mere spacing. */
  boolean isBlank();
}
