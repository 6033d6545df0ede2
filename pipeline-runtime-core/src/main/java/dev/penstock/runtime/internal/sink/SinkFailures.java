package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;

/** Tells what a sink's failure means for the caller. */
public final class SinkFailures {
  private SinkFailures() {}

  /** Whether the sink has found that the failure will not pass unless someone mends its cause. */
  public static boolean isLasting(IOException e) {
    return e instanceof SinkException known && !known.failureClass().isRetryable();
  }

  /** RETRYABLE if the sink has found that the failure will pass, and otherwise FAILED. */
  public static ExitCode exitCode(IOException e) {
    return e instanceof SinkException known && known.failureClass().isRetryable()
        ? ExitCode.RETRYABLE
        : ExitCode.FAILED;
  }
}
