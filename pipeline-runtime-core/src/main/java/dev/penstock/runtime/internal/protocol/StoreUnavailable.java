package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;

/** The store gave no answer. The command may or may not have been carried out; repeat it. */
public final class StoreUnavailable extends PipelineException {
  public StoreUnavailable(String message) {
    super(ExitCode.RETRYABLE, message);
  }
}
