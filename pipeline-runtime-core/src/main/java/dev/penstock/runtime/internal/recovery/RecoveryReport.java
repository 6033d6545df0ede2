package dev.penstock.runtime.internal.recovery;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.RunRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one recovery did.
 *
 * @param expired the runs whose expired attempts it ended
 * @param finished the runs whose pending publications it ended
 * @param links how many {@code current} links it repaired
 * @param deleted how many dead versions it deleted
 */
public record RecoveryReport(
    List<RunRecord> expired,
    List<RunRecord> finished,
    int links,
    int deleted,
    List<PipelineException> problems) {

  public List<RunRecord> runs() {
    return Stream.concat(expired.stream(), finished.stream()).toList();
  }

  /** One exception that lists every problem. It is retryable only if all of them are. */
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

  public void throwIfIncomplete() {
    if (!problems.isEmpty()) {
      throw unrepaired().orElseThrow();
    }
  }
}
