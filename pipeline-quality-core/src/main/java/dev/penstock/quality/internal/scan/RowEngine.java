package dev.penstock.quality.internal.scan;

import static java.util.stream.Collectors.toMap;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.CellFilter;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.ObjectSource;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.JsonValues;
import dev.penstock.quality.internal.value.NestedValues;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Measures rows from any source. */
public final class RowEngine {
  private final MetricPlan plan;
  private final Map<DataMetric, MetricValue> measures = new HashMap<>();
  private final Map<String, ColumnGap> gaps = new HashMap<>();
  private final RowCounter blanks = new RowCounter();

  /** Sees every row. */
  private final TallyGroup all = new TallyGroup();

  /**
   * Sees only the Java objects that a {@link CellFilter} holds back, since most rows break no rule.
   */
  private final TallyGroup suspects = new TallyGroup();

  private final Map<DataColumn, List<ValueRule>> filtered = new HashMap<>();

  private RowEngine(MetricPlan plan) {
    this.plan = plan;
  }

  /**
   * Measures every metric but SQL rules, which the tallies in {@code more} take. It closes them.
   */
  public static MetricValues measure(MetricPlan plan, RowSource source, List<MetricTally> more)
      throws UnreadableDataException, InterruptedException {
    RowEngine engine = new RowEngine(plan);
    try {
      more.forEach(engine.all::add);
      engine.prepare(source instanceof ObjectSource);
      return engine.run(source);
    } catch (UncheckedIOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw e.getCause() instanceof KeySpillFile.FailedException failed ? failed.asJobFailure() : e;
    } catch (NestedValues.TooDeepException e) {
      throw new UnreadableDataException(
          "a value holds itself, or is past the limit of " + JsonValues.MAX_DEPTH + " levels");
    } finally {
      engine.all.tallies.forEach(MetricTally::close);
    }
  }

  private void prepare(boolean filtering) {
    Predicate<DataMetric> isKey =
        it -> it instanceof DataMetric.RepeatedKeys || it instanceof DataMetric.OrphanKeys;
    int keys = (int) plan.metrics().stream().filter(isKey).count();
    for (DataMetric metric : plan.metrics()) {
      TallyGroup lane =
          filtering
                  && (metric instanceof DataMetric.ColumnPresence
                      || (metric instanceof DataMetric.BadValues it && CellFilters.canFilter(it)))
              ? suspects
              : all;
      lane.columns.addAll(metric.columns());
      if (metric instanceof DataMetric.BadValues violations) {
        lane.add(new ViolationTally(violations));
        if (lane == suspects) {
          filtered
              .computeIfAbsent(violations.column(), column -> new ArrayList<>())
              .addAll(violations.demands());
        }
      } else if (metric instanceof DataMetric.MinMaxSum aggregate) {
        lane.add(new FigureTally(aggregate));
      } else if (metric instanceof DataMetric.RepeatedKeys repeats) {
        lane.add(new RepeatTally(repeats, new KeyLog(keys)));
      } else if (metric instanceof DataMetric.OrphanKeys orphans) {
        lane.add(new OrphanTally(orphans, plan, new KeyLog(keys)));
      } else if (metric instanceof DataMetric.ColumnPresence) {
        measures.put(metric, MetricValue.RowCounts.ZERO);
      }
    }
  }

  private MetricValues run(RowSource source) throws UnreadableDataException, InterruptedException {
    RowBatch batch = new RowBatch(all.columns, all);
    if (source instanceof ObjectSource objects) {
      RowBatch heldBack = new RowBatch(suspects.columns, suspects);
      objects.read(
          batch,
          heldBack,
          filtered.entrySet().stream()
              .collect(toMap(Map.Entry::getKey, it -> CellFilters.of(it.getKey(), it.getValue()))));
      suspects.finish(heldBack);
    } else {
      source.read(batch);
    }
    all.finish(batch);
    for (DataMetric metric : plan.metrics()) {
      if (!(metric instanceof DataMetric.BadValues violations && violations.isOptional())) {
        ColumnGap.among(gaps, metric.columns())
            .ifPresent(gap -> measures.put(metric, new MetricValue.NoColumn(gap)));
      }
    }
    return new MetricValues(batch.rowsSoFar(), blanks.hits(batch), measures, Set.of());
  }

  private final class TallyGroup implements RowBatch.BatchListener {
    private final List<MetricTally> tallies = new ArrayList<>();
    private final List<DataColumn> columns = new ArrayList<>();

    void add(MetricTally tally) {
      tallies.add(tally);
      columns.addAll(tally.moreColumns());
    }

    @Override
    public void rows(RowBatch batch) throws InterruptedException {
      for (MetricTally tally : tallies) {
        tally.accept(batch);
      }
      if (this == all) {
        batch.blanks().stream().forEach(row -> blanks.add(batch.ordinal(row)));
        plan.progress().accept(batch.rowsSoFar());
      }
    }

    @Override
    public void partEnded(Map<String, ColumnGap> more) {
      more.forEach(gaps::putIfAbsent);
      tallies.forEach(tally -> tally.partEnded(more));
    }

    void finish(RowBatch batch) throws UnreadableDataException, InterruptedException {
      for (MetricTally tally : tallies) {
        tally.finish(batch, measures);
      }
    }
  }
}
