package dev.penstock.quality.internal;

import dev.penstock.quality.internal.judge.Breaches;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.Threshold;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.ObjectRows;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.PatternScan;
import dev.penstock.quality.internal.scan.Scan;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Severity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** The rules that one row is enough to fail, applied to one row at a time. */
public final class RowRules {
  private record RowRule(String id, Metric.Violations metric, Scan scan) {}

  private final List<RowRule> rules = new ArrayList<>();
  private final List<String> broken = new ArrayList<>();
  private final BitSet marks = new BitSet();
  private final Batch batch;
  private final ObjectRows reader;

  public RowRules(Table table) {
    for (TableRule rule : table.rules()) {
      if (rule.severity() == Severity.ERROR
          && rule.constraint() instanceof Constraint.Counted counted
          && (counted.percent()
              ? counted.threshold().equals(Threshold.NONE)
              : counted.threshold().allowsNone())) {
        violations(counted.metric())
            .forEach(metric -> rules.add(new RowRule(rule.id(), metric, Scan.of(metric))));
      }
    }
    batch = new Batch(rules.stream().map(rule -> rule.metric().column()).toList(), this::apply);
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

  private void apply(Batch one) throws InterruptedException {
    for (RowRule rule : rules) {
      Column column = rule.metric().column();
      marks.clear();
      try {
        rule.scan().mark(one.cells(column), marks);
        if (!marks.isEmpty()) {
          broken.add(
              rule.id()
                  + ": "
                  + column.path()
                  + " "
                  + Breaches.of(rule.metric(), one.cells(column).has(Cells.MALFORMED)));
        }
      } catch (PatternScan.RunawayException e) {
        broken.add(rule.id() + ": " + PatternScan.cause(""));
      }
    }
  }

  /** Of a primary key, a single row can break only that it has no null. */
  private static Stream<Metric.Violations> violations(Metric metric) {
    if (metric instanceof Metric.Repeats key && key.primary()) {
      return key.columns().stream()
          .map(column -> new Metric.Violations(column, List.of(new Demand.NotNull())));
    }
    return metric instanceof Metric.Violations violations ? Stream.of(violations) : Stream.empty();
  }
}
