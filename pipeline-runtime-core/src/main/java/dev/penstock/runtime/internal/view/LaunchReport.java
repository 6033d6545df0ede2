package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.json.JsonCodec;

/**
 * What a launching process tells whoever started it.
 *
 * @param refused whether there is no run to show, only an error
 */
public record LaunchReport(ExitCode exitCode, boolean refused, String text, String json) {
  /** Names the file in which a job's JVM leaves its report for {@code pipeline run}. */
  public static final String FILE_VARIABLE = "PIPELINE_REPORT_FILE";

  public static LaunchReport of(RunResult result) {
    return new LaunchReport(result.exitCode(), false, result.summary(), result.run().toJson());
  }

  public static LaunchReport of(PipelineException refusal) {
    return new LaunchReport(
        refusal.exitCode(),
        true,
        String.valueOf(refusal.getMessage()),
        JsonCodec.pretty(RunViews.error(refusal)));
  }

  public static LaunchReport refusal(ExitCode code, String message) {
    return of(new PipelineException(code, message));
  }
}
