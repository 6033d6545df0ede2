package dev.penstock.controlplane.internal.jdbc.alert;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.store.Failure;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says why a run failed, in words that may leave the company. A stored message is masked, but it
 * can still hold a cell that a job put in an exception without quotes. So only the sentences that
 * Penstock itself wrote are passed on, and of any other message only the name of its exception.
 */
public final class FailureCause {
  private static final Pattern OWN_SENTENCE =
      Pattern.compile(
          String.join(
              "|",
              "The lease of attempt \\d+ ran out at [\\dTZ:.-]+: its worker died, froze or lost the store\\.",
              "The attempt ran past its timeout of [\\dhms.]+\\.",
              "The process was told to stop before the job was done\\.",
              "The job's thread was interrupted\\.",
              "The store could not be reached for a whole lease, so the job gave up its place in the pool\\.",
              "Cannot resolve \\$\\{env:\\w{1,200}}: that variable is not set\\.",
              "The job called System\\.exit before its output was checked\\.",
              "Cannot (?:run [\\w.-]+|publish): policy version \\d+ refuses\\."));
  private static final Pattern EXIT =
      Pattern.compile(
          "The command '.{1,500}?' (exited with status \\d+(?:, as after signal \\d+)?\\.)");
  private static final Pattern EXCEPTION =
      Pattern.compile(
          "(?:The job failed: )?((?:[a-z]\\w{0,40}\\.){1,12}[\\w$]{0,80}(?:Exception|Error))\\b");

  private FailureCause() {}

  /**
   * Describes a failure.
   *
   * @param started whether the run had an attempt, and so whether a job may have written the
   *     message
   */
  public static String of(Failure failure, boolean started) {
    return failure.failureClass() + ": " + words(failure, started);
  }

  private static String words(Failure failure, boolean started) {
    String message = failure.message();
    if (!started && message.startsWith("Inputs are not published: ")) {
      return message;
    }
    Matcher own = OWN_SENTENCE.matcher(message);
    if (own.lookingAt()) {
      return own.group();
    }
    if (message.startsWith("Cannot start '")) {
      return "Its program could not be started.";
    }
    Matcher exit = EXIT.matcher(message);
    if (exit.lookingAt()) {
      return "The command " + exit.group(1);
    }
    Matcher exception = EXCEPTION.matcher(message);
    return (exception.lookingAt()
            ? "The job threw " + exception.group(1) + "."
            : meaning(failure.failureClass()))
        + " The message may quote data, so it stays in the store.";
  }

  private static String meaning(FailureClass failureClass) {
    return switch (failureClass) {
      case TRANSIENT -> "A temporary fault stopped it.";
      case THROTTLED -> "Another system asked for a pause.";
      case OUTCOME_UNKNOWN -> "A write may or may not have taken effect.";
      case CANCELLED -> "Its work was interrupted.";
      case BAD_DATA -> "Its data was not acceptable.";
      case AUTH -> "Another system refused its credentials.";
      case CONFIG_OR_BUG -> "Its settings or its code are wrong.";
      case CONFLICT -> "It conflicted with another change.";
      case RESOURCE_EXHAUSTED -> "It ran out of a resource, such as memory or disk.";
      case UNCLASSIFIED -> "The job failed.";
    };
  }
}
