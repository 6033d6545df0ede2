package dev.penstock.runtime.internal.model.governance;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.store.BackfillRequest;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A request for a backfill, checked against its definition. */
public record DefaultBackfillRequest(LoadedDefinition definition, BackfillTerms terms)
    implements BackfillRequest {
  private static final int MAX_RUNS = 50_000;
  public static final int MAX_PARALLELISM = 256;

  /** The range and options of a backfill, as they are stored. */
  public record BackfillTerms(
      LocalDate from,
      LocalDate to,
      Map<String, String> parameters,
      Optional<String> reprocess,
      boolean isolate,
      boolean triggerDownstream,
      int parallelism,
      @JsonInclude(NON_ABSENT) Optional<BigDecimal> budget) {
    public BackfillTerms {
      parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
      if (budget.isPresent() && !UsageFigures.isAmount(budget.get())) {
        throw PipelineException.invalid(
            "Cannot use that budget: it " + UsageFigures.AMOUNT_RULE + ".");
      }
      budget = budget.map(UsageFigures::plain);
    }

    public BackfillTerms withBudget(Optional<BigDecimal> amount) {
      return new BackfillTerms(
          from, to, parameters, reprocess, isolate, triggerDownstream, parallelism, amount);
    }

    /** A digest that is the same for all requests that ask for the same runs. */
    public String digest(PipelineSpec spec) {
      return UniqueIds.digest(
          JsonCodec.write(
              List.of(
                  spec.pipelineId(),
                  spec.timeline(),
                  spec.schedule().expression().filter(cron -> spec.schedule().tick()),
                  from,
                  to,
                  parameters,
                  reprocess,
                  isolate,
                  triggerDownstream)));
    }
  }

  public DefaultBackfillRequest {
    String cannot = "Cannot backfill " + definition.pipelineId() + ": ";
    if (definition.spec().isStream()) {
      throw PipelineException.invalid(
          cannot
              + "it is a stream, which has no intervals. To read earlier input again, use 'pipeline streams reset'.");
    }
    RunOptions.checkParameters(terms.parameters());
    terms.reprocess().ifPresent(reason -> NameRules.requireText("reason", reason));
    if (terms.to().isBefore(terms.from())) {
      throw PipelineException.invalid(
          cannot + terms.to() + " is before " + terms.from() + ". Swap them.");
    }
    if (terms.parallelism() < 1 || terms.parallelism() > MAX_PARALLELISM) {
      throw PipelineException.invalid(
          cannot + "its parallelism must be from 1 to " + MAX_PARALLELISM + ".");
    }
    if (terms.parallelism() > 1 && definition.spec().isIncremental()) {
      throw PipelineException.invalid(
          cannot + "its increments run one at a time. Leave the parallelism at 1.");
    }
    if (terms.isolate() && (terms.triggerDownstream() || terms.reprocess().isPresent())) {
      throw PipelineException.invalid(
          cannot
              + "an isolated backfill replaces nothing and triggers nothing. Ask for one or the other.");
    }
  }

  /** The interval of each run, oldest first. */
  public List<Interval> intervals() {
    PartitionTimeline timeline = definition.spec().timeline();
    Instant end = timeline.covering(terms.to()).end();
    Optional<CronSchedule> ticks =
        definition
            .spec()
            .schedule()
            .cron(timeline)
            .filter(cron -> definition.spec().schedule().tick());
    Instant first = timeline.covering(terms.from()).start();
    Instant start = ticks.map(cron -> cron.next(first.minusNanos(1))).orElse(first);
    List<Interval> intervals = new ArrayList<>();
    while (start.isBefore(end) && intervals.size() <= MAX_RUNS) {
      Instant next = ticks.isPresent() ? ticks.get().next(start) : timeline.next(start);
      intervals.add(new Interval(start, next));
      start = next;
    }
    if (intervals.isEmpty() || intervals.size() > MAX_RUNS) {
      throw PipelineException.invalid(
          "Cannot backfill %s from %s to %s: that must make 1 to %s. Choose other days."
              .formatted(
                  definition.pipelineId(),
                  terms.from(),
                  terms.to(),
                  SafeText.count(MAX_RUNS, "run")));
    }
    return intervals;
  }
}
