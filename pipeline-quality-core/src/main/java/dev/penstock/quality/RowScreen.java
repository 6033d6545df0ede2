package dev.penstock.quality;

import dev.penstock.quality.internal.RowRules;
import dev.penstock.quality.internal.value.NestedValues;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Records;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps rows that would fail the gate out of an output. It applies each rule of severity error that
 * a single row can break and that allows no violation. Keys, relationships, aggregates and rules
 * with a tolerance are left to the gate. Safe to use from any thread.
 */
public final class RowScreen {
  private final RowRules rules;
  private final Records records;

  RowScreen(RowRules rules, Records records) {
    this.rules = rules;
    this.records = records;
  }

  /**
   * Whether a record, bean or map may be written. If not, it is now a dead letter, as JSON, with
   * the rules that it broke as the reason. The job counts what it reads by itself.
   *
   * @param position where the source has the row, such as a line number
   * @throws JobFailure once more are rejected than the definition allows
   * @throws PipelineException if the row's class lacks a column, or there are no dead letters
   */
  public boolean admit(String position, Object row) {
    return admit(position, row, () -> new NestedValues().json(row));
  }

  /** As {@link #admit(String, Object)}, with the dead letter's content as the source had it. */
  public boolean admit(String position, Object row, String content) {
    return admit(position, row, () -> content);
  }

  private boolean admit(String position, Object row, Supplier<String> content) {
    List<String> breaches = rules.brokenBy(row);
    if (!breaches.isEmpty()) {
      records.reject(position, String.join("; ", breaches), content.get());
    }
    return breaches.isEmpty();
  }
}
