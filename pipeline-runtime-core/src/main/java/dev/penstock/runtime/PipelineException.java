package dev.penstock.runtime;

/**
 * Penstock could not do what it was asked. The message is for people: it names the cause and the
 * way out, and holds no secret.
 *
 * <p>One that leaves a job fails the attempt, as {@link FailureClass#TRANSIENT} if its code is
 * {@link ExitCode#RETRYABLE} and otherwise as {@link FailureClass#CONFIG_OR_BUG}.
 */
public class PipelineException extends RuntimeException {
  private final ExitCode exitCode;

  /**
   * For a job or its host to refuse in the same way. Keep secrets and cell values out of the
   * message.
   */
  public PipelineException(ExitCode exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  /** A wrong call, definition or contract. */
  public static PipelineException invalid(String message) {
    return new PipelineException(ExitCode.INVALID, message);
  }

  /** What a process that stops on this exception exits with. */
  public ExitCode exitCode() {
    return exitCode;
  }
}
