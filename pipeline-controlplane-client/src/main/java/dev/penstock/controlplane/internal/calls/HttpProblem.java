package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.util.stream.Stream;

/**
 * An error as {@code application/problem+json} (RFC 9457).
 *
 * @param exitCode what the command exits with on this error
 */
public record HttpProblem(String title, int status, String detail, int exitCode) {
  public static final String MEDIA_TYPE = "application/problem+json";

  public PipelineException toException() {
    return new PipelineException(
        Stream.of(ExitCode.values())
            .filter(code -> code.value() == exitCode && code != ExitCode.OK)
            .findAny()
            .orElse(ExitCode.FAILED),
        detail);
  }
}
