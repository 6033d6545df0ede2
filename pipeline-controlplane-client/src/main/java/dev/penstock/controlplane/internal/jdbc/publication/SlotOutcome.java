package dev.penstock.controlplane.internal.jdbc.publication;

/** What becomes of a version that is fit to be published. */
enum SlotOutcome {
  /** The slot points to it from now on. */
  PUBLISH,
  /** It waits for a sink that changes its target in place, and is confirmed afterwards. */
  AWAIT_SINK,
  /** The slot holds newer data, so readers never get it. */
  SUPERSEDE;

  /**
   * Decides for one version.
   *
   * @param fenced false if the job wrote the data by itself, so that readers have it already
   * @param outranked whether the slot holds newer data than the run's
   * @param increment whether it adds to what is there, however new that is
   */
  static SlotOutcome of(boolean fenced, boolean outranked, boolean increment, boolean inPlace) {
    if (fenced && outranked && !increment) {
      return SUPERSEDE;
    }
    return inPlace ? AWAIT_SINK : PUBLISH;
  }
}
