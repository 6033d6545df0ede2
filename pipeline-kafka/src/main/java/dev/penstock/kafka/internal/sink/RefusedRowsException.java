package dev.penstock.kafka.internal.sink;

import dev.penstock.runtime.internal.text.SafeText;
import java.util.Map;

/**
 * A sink will not take certain rows, such as those that break a table's constraint. The loop reads
 * the step again, and makes dead letters of the input records that they came from.
 */
public final class RefusedRowsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Map<Integer, String> reasons;

  /** Takes a clause that holds no cell for each such row, by its index among the step's rows. */
  public RefusedRowsException(Map<Integer, String> reasons) {
    super(SafeText.count(reasons.size(), "row") + " refused", null, false, false);
    this.reasons = Map.copyOf(reasons);
  }

  public Map<Integer, String> reasons() {
    return reasons;
  }
}
