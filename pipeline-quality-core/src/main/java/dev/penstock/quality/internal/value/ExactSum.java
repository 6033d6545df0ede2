package dev.penstock.quality.internal.value;

import java.math.BigDecimal;

/** Adds numbers without rounding or overflow, and without allocating for usual ones. */
public final class ExactSum {
  private static final int SCALE = 4;
  private static final double UNIT = 1e4;
  private static final long SPILL = Long.MAX_VALUE / 2;

  private BigDecimal rest = BigDecimal.ZERO;
  private long scaled;

  /** Adds the decimal that a finite double stands for. */
  public void add(double number) {
    double units = Math.rint(number * UNIT);
    // No two decimals of up to 15 digits give the same double, so these units are exact.
    if (Math.abs(units) < 1e15 && units / UNIT == number) {
      scaled += (long) units;
      if (Math.abs(scaled) > SPILL) {
        rest = total();
        scaled = 0;
      }
    } else {
      add(ExactNumbers.decimal(number));
    }
  }

  public void add(BigDecimal number) {
    rest = rest.add(number);
  }

  public BigDecimal total() {
    return rest.add(BigDecimal.valueOf(scaled, SCALE));
  }
}
