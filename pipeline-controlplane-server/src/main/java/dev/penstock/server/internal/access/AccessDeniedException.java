package dev.penstock.server.internal.access;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;

/** Thrown when a token is valid, but its role or scope does not allow the request. */
public final class AccessDeniedException extends PipelineException {
  private final String subject;

  AccessDeniedException(String subject, String message) {
    super(ExitCode.INVALID, message);
    this.subject = subject;
  }

  /** Returns the subject under which the refusal is audited. */
  public String subject() {
    return subject;
  }
}
