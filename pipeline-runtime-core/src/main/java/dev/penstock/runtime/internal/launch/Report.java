package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.json.Views;

/**
 * What a launching process tells whoever started it.
 *
 * @param refused whether there is no run to show, only an error
 */
public record Report(ExitCode exitCode, boolean refused, String text, String json) {
  /** Names the file in which a job's JVM leaves its report for {@code pipeline run}. */
  public static final String FILE_VARIABLE = "PIPELINE_REPORT_FILE";

  public static Report of(RunResult result) {
    return new Report(result.exitCode(), false, result.summary(), result.run().toJson());
  }

  public static Report of(PipelineException refusal) {
    return new Report(
        refusal.exitCode(),
        true,
        String.valueOf(refusal.getMessage()),
        Json.pretty(Views.error(refusal)));
  }
}
