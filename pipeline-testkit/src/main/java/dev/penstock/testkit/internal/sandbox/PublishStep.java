package dev.penstock.testkit.internal.sandbox;

/** A point on the way from a job's end to its publication. */
public enum PublishStep {
  STAGED("after the job, before the store's decision"),
  DECIDED("after the store's decision"),
  APPLIED("after its tables were changed, before the store was told");

  private final String phrase;

  PublishStep(String phrase) {
    this.phrase = phrase;
  }

  /** Names the step for a message, as in "after the store's decision". */
  public String phrase() {
    return phrase;
  }
}
