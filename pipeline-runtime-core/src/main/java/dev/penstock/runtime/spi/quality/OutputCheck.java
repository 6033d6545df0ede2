package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.JobFailure;
import java.util.List;

/** Checks an output after its job has ended, and before any reader can see it. */
@FunctionalInterface
public interface OutputCheck {
  /**
   * Reads the output, which it must not change, and judges each part. Penstock calls this on the
   * attempt's thread, once in each attempt, and interrupts that thread to stop the run.
   *
   * <p>Report bad data as a result that is {@link CheckOutcome#FAILED}, and a rule that cannot be
   * evaluated as {@link CheckOutcome#ERROR}. Either blocks the output if its severity is {@link
   * Severity#ERROR}. Results are stored and sent as lineage, so they must hold no cell value.
   *
   * @return one report for each of {@link SealedOutput#parts}, in the same order
   * @throws Exception to fail the attempt, which then publishes nothing. The exception is
   *     classified as a job's is, so a lost connection or a transient {@link JobFailure} may be
   *     tried again
   */
  List<CheckReport> check(SealedOutput output) throws Exception;

  /** What is valid in the options but may surprise their author. It is logged before each run. */
  default List<String> warnings() {
    return List.of();
  }
}
