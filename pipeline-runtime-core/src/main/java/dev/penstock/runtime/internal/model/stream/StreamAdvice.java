package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.store.Publication;

/** The ways on for a stream that is not running, in the words of the command and the console. */
public final class StreamAdvice {
  public static final String LAUNCH =
      "Launch it again, and it goes on from its last committed step.";

  private StreamAdvice() {}

  /** A blocked stream that is launched with the same code only reports its block again. */
  public static String afterBlock(String runId, Publication publication) {
    String ways =
        "It stays stopped until it is launched with a changed definition, commit or image, or after 'pipeline runs retry' or 'pipeline streams reset'.";
    return publication == Publication.BLOCKED
        ? ways
            + " To let the step through as it is: pipeline runs approve "
            + runId
            + " --reason TEXT"
        : ways;
  }

  public static String afterCancel(String runId) {
    return "To let it be launched again: pipeline runs retry " + runId;
  }
}
