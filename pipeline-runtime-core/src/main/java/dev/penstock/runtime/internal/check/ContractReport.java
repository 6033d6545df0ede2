package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.spi.quality.CheckReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The report of a contract's check, with what the store records of the data besides the results.
 *
 * @param recordCount empty if the data could not be read to its end
 * @param fields the columns that the contract describes
 * @param layouts of the CSV files that were read, by their names below the part's folder
 */
public record ContractReport(
    List<CheckResult> results,
    Optional<Long> recordCount,
    List<SchemaField> fields,
    Map<String, CsvLayout> layouts)
    implements CheckReport {
  public static final ContractReport NONE =
      new ContractReport(List.of(), Optional.empty(), List.of(), Map.of());

  /** Data that was not read to its end keeps no layouts, since they would not cover every file. */
  public ContractReport withLayouts(Map<String, CsvLayout> found) {
    return recordCount.isEmpty() ? this : new ContractReport(results, recordCount, fields, found);
  }

  /** Whether the contract classifies a property, whose values other tools might quote. */
  public boolean classified() {
    return fields.stream().anyMatch(SchemaField::classified);
  }
}
