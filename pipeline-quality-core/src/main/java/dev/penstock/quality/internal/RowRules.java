package dev.penstock.quality.internal;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ObjectRows;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.ColumnScan;
import dev.penstock.quality.internal.scan.PatternScan;
import dev.penstock.runtime.PipelineException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Applies, to one row at a time, the rules that a single row is enough to fail. */
public final class RowRules {
  private record RowRule(String id, DataMetric.BadValues metric, ColumnScan scan) {}

  private final List<RowRule> rules = new ArrayList<>();
  private final List<String> broken = new ArrayList<>();
  private final BitSet marks = new BitSet();
  private final RowBatch batch;
  private final ObjectRows reader;

  public RowRules(ContractTable table) {
    for (TableRule rule : table.rules()) {
      rule.rowDemands()
          .forEach(metric -> rules.add(new RowRule(rule.id(), metric, ColumnScan.of(metric))));
    }
    batch = new RowBatch(rules.stream().map(rule -> rule.metric().column()).toList(), this::apply);
    reader = new ObjectRows(batch, Map.of());
  }

  /** For each rule that the row breaks, its id and why. */
  public synchronized List<String> brokenBy(Object row) {
    broken.clear();
    try {
      reader.add(row);
      if (!reader.gaps().isEmpty()) {
        throw new UnreadableDataException(reader.gaps().values().iterator().next().cause());
      }
      batch.flush();
      return List.copyOf(broken);
    } catch (UnreadableDataException e) {
      throw PipelineException.invalid("Cannot screen a row: " + e.reason() + ".");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Screening was interrupted.");
    } finally {
      batch.clear();
    }
  }

  private void apply(RowBatch one) throws InterruptedException {
    for (RowRule rule : rules) {
      DataColumn column = rule.metric().column();
      marks.clear();
      try {
        rule.scan().mark(one.cells(column), marks);
        if (!marks.isEmpty()) {
          boolean mistyped = one.cells(column).has(CellVector.MALFORMED);
          broken.add(rule.id() + ": " + column.path() + " " + rule.metric().describe(mistyped));
        }
      } catch (PatternScan.RunawayException e) {
        broken.add(rule.id() + ": " + PatternScan.cause(""));
      }
    }
  }
}
