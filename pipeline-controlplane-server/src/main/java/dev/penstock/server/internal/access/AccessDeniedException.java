package dev.penstock.server.internal.access;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;

/** A token is valid, and is not good for what was asked. */
public final class AccessDeniedException extends PipelineException {
  private final String subject;

  AccessDeniedException(String subject, String message) {
    super(ExitCode.INVALID, message);
    this.subject = subject;
  }

  /** What the audit log files it under. */
  public String subject() {
    return subject;
  }
}
