package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Checks sealed output against a contract; found with {@link ServiceLoader}. Thread-safe. */
public interface OutputCheck {
  /**
   * Reads an output's contract before the job starts.
   *
   * @return warnings for the contract's author
   * @throws PipelineException listing every mistake with its line
   */
  List<String> validate(OutputSpec output);

  /**
   * Evaluates every rule, and gives a report for each part. A rule that cannot be evaluated gives
   * {@link CheckOutcome#ERROR}; it is never left out.
   *
   * @throws JobFailure if the data is out of reach for now
   * @throws InterruptedException if the run is stopped meanwhile
   */
  List<ContractReport> check(DefaultSealedOutput output) throws InterruptedException;

  /**
   * What an engine found.
   *
   * @param results one per rule, with distinct ids
   * @param recordCount empty if the data could not be read to its end
   * @param fields the columns that the contract describes
   * @param layouts of the CSV files that were read, by their names below the part's folder
   */
  record ContractReport(
      List<CheckResult> results,
      Optional<Long> recordCount,
      List<SchemaField> fields,
      Map<String, CsvLayout> layouts) {
    public static final ContractReport NONE = new ContractReport(List.of(), Optional.empty(), List.of());

    public ContractReport(List<CheckResult> results, Optional<Long> recordCount, List<SchemaField> fields) {
      this(results, recordCount, fields, Map.of());
    }

    /** Data that was not read to its end keeps none, since they would not cover every file. */
    public ContractReport withLayouts(Map<String, CsvLayout> found) {
      return recordCount.isEmpty() ? this : new ContractReport(results, recordCount, fields, found);
    }

    /** Whether the contract classifies a property, which other tools may quote. */
    public boolean classified() {
      return fields.stream().anyMatch(SchemaField::classified);
    }
  }
}
