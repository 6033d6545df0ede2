package dev.penstock.runtime.spi;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An engine that checks sealed output against a contract. Implementations are thread-safe. */
public interface OutputCheck {
  /**
   * Reads a contract before the job starts.
   *
   * @return warnings for the contract's author
   * @throws PipelineException with {@link ExitCode#INVALID}, listing every mistake with its line
   */
  List<String> validate(Contract contract);

  /**
   * Evaluates every rule of a valid contract. A rule that cannot be evaluated, on an unreadable
   * file for example, gives {@link CheckOutcome#ERROR}; it is never left out. Results hold counts
   * and row numbers, and no cell values.
   *
   * @throws InterruptedException if the run is stopped meanwhile
   */
  Report check(Contract contract, SealedOutput output) throws InterruptedException;

  /**
   * What an engine found.
   *
   * @param results one per rule, with distinct ids
   * @param recordCount the rows read, or null if the data could not be read to its end
   */
  record Report(List<CheckResult> results, @Nullable Long recordCount) {
    public Report {
      results = List.copyOf(results);
    }
  }
}
