package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest.BackfillTerms;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The decisions about a backfill that need nothing from the store. */
final class BackfillRules {
  /** Months of an hourly input must stay below the limit on the partitions of one look-up. */
  private static final int MAX_INTERVALS_PER_LOOKUP = 12;

  private BackfillRules() {}

  /** Requests with the same digest share one backfill. */
  static String digest(DefaultBackfillRequest request) {
    return request.terms().digest(request.definition().spec());
  }

  /** An isolated backfill's runs have keys of their own. Any other uses the key of a launch. */
  static String key(String backfillId, String pipelineId, BackfillTerms terms, Interval interval) {
    Optional<String> own = Optional.of(backfillId + " " + interval).filter(any -> terms.isolate());
    return NewRun.key(pipelineId, Optional.of(interval), terms.parameters(), own);
  }

  /** An interval that was published early would count as done when its schedule reached it. */
  static void requireEnded(DefaultBackfillRequest request, List<Interval> intervals, Instant now) {
    Optional<Interval> early = intervals.stream().filter(it -> it.end().isAfter(now)).findFirst();
    if (early.isPresent()) {
      PipelineSpec spec = request.definition().spec();
      LocalDate current = LocalDate.ofInstant(spec.timeline().floor(now), spec.timeline().zone());
      throw PipelineException.invalid(
          "Cannot backfill %s to %s: the interval from %s has not ended. Both days are included, so end it on %s at the latest."
              .formatted(
                  spec.pipelineId(),
                  request.terms().to(),
                  early.get().start(),
                  current.minusDays(1)));
    }
  }

  /**
   * Joins adjacent intervals into the ranges whose inputs are looked up together. The first
   * interval of a range is also looked up alone, since its window reaches back furthest.
   */
  static List<Interval> inputLookups(List<Interval> intervals) {
    List<Interval> lookups = new ArrayList<>();
    int from = 0;
    for (int next = 1; next <= intervals.size(); next++) {
      Instant end = intervals.get(next - 1).end();
      if (next == intervals.size()
          || next - from == MAX_INTERVALS_PER_LOOKUP
          || !end.equals(intervals.get(next).start())) {
        lookups.add(intervals.get(from));
        lookups.add(new Interval(intervals.get(from).start(), end));
        from = next;
      }
    }
    return lookups;
  }
}
