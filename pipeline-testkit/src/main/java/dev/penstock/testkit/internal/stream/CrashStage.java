package dev.penstock.testkit.internal.stream;

/**
 * The moments at which a test can kill or freeze a stream's job, in the order in which they come.
 */
public enum CrashStage {
  BEFORE_FENCE("before it fences its sink"),
  DURING_FENCE("between its fence and its look at the marker"),
  AFTER_FENCE("before it tells the store what the marker says"),
  BEFORE_DECISION("before the store's decision"),
  AFTER_DECISION("after the store's decision"),

  BETWEEN_WRITES("between two writes"),
  BEFORE_COMMIT("before a commit"),
  DURING_COMMIT("during a commit"),
  AFTER_COMMIT("after a commit"),
  BEFORE_CONFIRMATION("before a confirmation"),
  AFTER_CONFIRMATION("after a confirmation");

  private final String moment;

  CrashStage(String moment) {
    this.moment = moment;
  }

  /** Whether a job passes this stage when it starts, and not in each step. */
  public boolean isTakeover() {
    return compareTo(AFTER_FENCE) <= 0;
  }

  /** Such as "before a commit". */
  public String moment() {
    return moment;
  }
}
