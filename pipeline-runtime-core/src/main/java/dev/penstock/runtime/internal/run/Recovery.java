package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.RunRecord;
import java.util.List;
import java.util.Optional;

/**
 * What one recovery did.
 *
 * @param runs those whose expired attempts it ended
 * @param links how many {@code current} links it repaired
 * @param deleted how many dead versions and staging folders it deleted
 */
public record Recovery(
    List<RunRecord> runs, int links, int deleted, List<PipelineException> problems) {

  /** All that could not be repaired, as retryable only if all of it is. */
  public Optional<PipelineException> unrepaired() {
    if (problems.isEmpty()) {
      return Optional.empty();
    }
    boolean retryable = problems.stream().allMatch(e -> e.exitCode() == ExitCode.RETRYABLE);
    return Optional.of(
        new PipelineException(
            retryable ? ExitCode.RETRYABLE : ExitCode.FAILED,
            problems.stream().map(Throwable::getMessage).collect(joining("\n"))));
  }
}
