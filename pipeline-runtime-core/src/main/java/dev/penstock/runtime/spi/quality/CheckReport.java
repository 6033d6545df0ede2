package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.CheckResult;
import java.util.List;

/** What a check found in one part of an output. Make one with {@link #of}. */
public interface CheckReport {
  /**
   * A report of one result or more. The store puts the check's id and a dot before each result's
   * id. A report with no result fails the attempt, since it does not show that anything was
   * checked.
   */
  static CheckReport of(List<CheckResult> results) {
    List<CheckResult> copy = List.copyOf(results);
    return () -> copy;
  }

  List<CheckResult> results();
}
