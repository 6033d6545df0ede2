package dev.penstock.quality.internal.scan;

import static java.util.stream.Collectors.toMap;

import dev.penstock.quality.internal.measure.Hits;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.ObjectSource;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.Sieve;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.Containers;
import dev.penstock.quality.internal.value.JsonValues;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures rows from any source. */
public final class RowEngine {
  private final Plan plan;
  private final Map<Metric, Measure> measures = new HashMap<>();
  private final Map<String, Gap> gaps = new HashMap<>();
  private final Counter blanks = new Counter();

  /** Sees every row. */
  private final Lane all = new Lane();

  /** Sees only the Java objects that a {@link Sieve} holds back, since most rows break no rule. */
  private final Lane suspects = new Lane();

  private final Map<Column, List<Demand>> sifted = new HashMap<>();

  private RowEngine(Plan plan) {
    this.plan = plan;
  }

  /** Measures all but queries, which are left to {@code more}. It closes those too. */
  public static Measurement measure(Plan plan, RowSource source, List<Tally> more)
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
      throw e.getCause() instanceof KeyFile.FailedException failed ? failed.asJobFailure() : e;
    } catch (Containers.TooDeepException e) {
      throw new UnreadableDataException(
          "a value holds itself, or is past the limit of " + JsonValues.MAX_DEPTH + " levels");
    } finally {
      engine.all.tallies.forEach(Tally::close);
    }
  }

  private void prepare(boolean sifting) {
    int keys =
        (int)
            plan.metrics().stream()
                .filter(it -> it instanceof Metric.Repeats || it instanceof Metric.Orphans)
                .count();
    for (Metric metric : plan.metrics()) {
      Lane lane =
          sifting
                  && (metric instanceof Metric.Presence
                      || (metric instanceof Metric.Violations it && Sieves.canSift(it)))
              ? suspects
              : all;
      lane.columns.addAll(metric.columns());
      if (metric instanceof Metric.Violations violations) {
        lane.add(new ViolationTally(violations));
        if (lane == suspects) {
          sifted
              .computeIfAbsent(violations.column(), column -> new ArrayList<>())
              .addAll(violations.demands());
        }
      } else if (metric instanceof Metric.Aggregate aggregate) {
        lane.add(new FigureTally(aggregate));
      } else if (metric instanceof Metric.Repeats repeats) {
        lane.add(new RepeatTally(repeats, new KeyLog(keys)));
      } else if (metric instanceof Metric.Orphans orphans) {
        lane.add(new OrphanTally(orphans, plan, new KeyLog(keys)));
      } else if (metric instanceof Metric.Presence) {
        measures.put(metric, Measure.Count.of(Hits.NONE));
      }
    }
  }

  private Measurement run(RowSource source) throws UnreadableDataException, InterruptedException {
    Batch batch = new Batch(all.columns, all);
    if (source instanceof ObjectSource objects) {
      Batch heldBack = new Batch(suspects.columns, suspects);
      objects.read(
          batch,
          heldBack,
          sifted.entrySet().stream()
              .collect(toMap(Map.Entry::getKey, it -> Sieves.of(it.getKey(), it.getValue()))));
      suspects.finish(heldBack);
    } else {
      source.read(batch);
    }
    all.finish(batch);
    for (Metric metric : plan.metrics()) {
      if (!(metric instanceof Metric.Violations violations && violations.isOptional())) {
        Gap.among(gaps, metric.columns())
            .ifPresent(gap -> measures.put(metric, new Measure.Missing(gap)));
      }
    }
    return new Measurement(batch.rowsSoFar(), blanks.hits(batch), measures, Set.of());
  }

  private final class Lane implements Batch.Listener {
    private final List<Tally> tallies = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();

    void add(Tally tally) {
      tallies.add(tally);
      columns.addAll(tally.moreColumns());
    }

    @Override
    public void rows(Batch batch) throws InterruptedException {
      for (Tally tally : tallies) {
        tally.accept(batch);
      }
      if (this == all) {
        batch.blanks().stream().forEach(row -> blanks.add(batch.ordinal(row)));
        plan.progress().accept(batch.rowsSoFar());
      }
    }

    @Override
    public void partEnded(Map<String, Gap> more) {
      more.forEach(gaps::putIfAbsent);
      tallies.forEach(tally -> tally.partEnded(more));
    }

    void finish(Batch batch) throws UnreadableDataException, InterruptedException {
      for (Tally tally : tallies) {
        tally.finish(batch, measures);
      }
    }
  }
}
