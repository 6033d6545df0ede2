package dev.penstock.flink.internal.plan;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.view.LaunchReport;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Ends a job for good, whatever its restart strategy, and tells its launcher why. */
public final class StreamEnded extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String report;

  private StreamEnded(LaunchReport report) {
    super(report.text(), null, false, false);
    this.report = JsonCodec.write(report);
  }

  /** The exception that an operator throws. */
  public static SuppressRestartsException of(LaunchReport report) {
    return new SuppressRestartsException(new StreamEnded(report));
  }

  public static SuppressRestartsException of(PipelineException refusal) {
    return of(LaunchReport.of(refusal));
  }

  public LaunchReport report() {
    return JsonCodec.read(report, LaunchReport.class);
  }
}
