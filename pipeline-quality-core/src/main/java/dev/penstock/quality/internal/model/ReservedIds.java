package dev.penstock.quality.internal.model;

import java.util.Set;

/** The ids of the results that Penstock adds by itself. A contract's rule never has one. */
public final class ReservedIds {

  /** The data cannot be read to its end. */
  public static final String READABLE = "readable";

  /** Some lines may be rows of nulls, or no rows at all. */
  public static final String BLANK_ROWS = "blank_rows";

  /** Every row belongs to the output's partition. */
  public static final String PARTITION = "partition";

  public static final Set<String> ALL = Set.of(READABLE, BLANK_ROWS, PARTITION);

  private ReservedIds() {}
}
