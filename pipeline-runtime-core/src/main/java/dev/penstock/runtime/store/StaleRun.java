package dev.penstock.runtime.store;

import java.util.List;

/** A run that readers get output of, although what it was made from has changed since. */
public interface StaleRun {
  RunRecord run();

  /** Why the run is stale, for people, in one short line. */
  String cause();

  /** Whether it appended or merged, and so cannot be run again. */
  boolean isIncremental();

  /**
   * Its inputs whose current versions are themselves invalid, or stale through their inputs.
   * Refreshing it is in vain until those are replaced.
   */
  List<AssetStatus> unfitInputs();
}
