package dev.penstock.kafka.internal.step;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;

/** A handler has thrown a transient exception for each try at one record. */
public final class StuckRecordException extends JobFailure {
  private static final long serialVersionUID = 1;

  private final transient StepContent.RecordPlace place;
  private final String reason;

  StuckRecordException(String message, StepContent.RecordPlace place, Throwable thrown) {
    super(FailureClass.TRANSIENT, message);
    this.place = place;
    reason = "the handler kept throwing " + thrown.getClass().getName();
  }

  public StepContent.RecordPlace place() {
    return place;
  }

  /** What its dead letter would say. */
  public String reason() {
    return reason;
  }
}
