package dev.penstock.quality;

import dev.penstock.quality.internal.csv.CsvSource;
import dev.penstock.quality.internal.engine.Evaluation;
import dev.penstock.quality.internal.engine.PartitionSpan;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.spi.Contract;
import dev.penstock.runtime.spi.OutputCheck;
import dev.penstock.runtime.spi.SealedOutput;
import java.util.List;
import java.util.Optional;

/**
 * Checks CSV output against a contract in the Open Data Contract Standard, v3.0 to v3.2.
 *
 * <p>The files are read once, and only the keys of {@code primaryKey} and {@code unique} rules stay
 * in memory. A valid rule that this engine cannot evaluate gives a warning from {@link #validate}
 * and an ERROR from {@link #check}. It holds no state: calls may be repeated, from any thread.
 */
public final class ContractCheck implements OutputCheck {
  /** For {@link java.util.ServiceLoader}, and for direct use. */
  public ContractCheck() {}

  @Override
  public List<String> validate(Contract contract) {
    return OdcsLoader.load(contract).warnings();
  }

  @Override
  public Report check(Contract contract, SealedOutput output) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Optional<Table> table = OdcsLoader.load(contract).contract().tableFor(output.asset());
    if (table.isEmpty()) {
      String message =
          "Cannot check %s: %s has several schema objects, and exactly one must have that name."
              .formatted(output.asset(), contract.name());
      return new Report(
          List.of(
              CheckResult.of(
                  ReservedIds.SCHEMA, CheckOutcome.ERROR, Severity.ERROR, null, message)),
          null);
    }
    Optional<PartitionSpan> span =
        output.partition().map(it -> PartitionSpan.of(it, output.interval(), output.zone()));
    return Evaluation.run(table.get(), span, new CsvSource(output));
  }
}
