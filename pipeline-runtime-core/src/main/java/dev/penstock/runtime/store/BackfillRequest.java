package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A range of days to run a pipeline over, one run for each interval of its grain. Immutable. Only
 * Penstock implements it.
 */
public interface BackfillRequest {
  /** Both days are included, in the definition's zone. */
  static Builder builder(Definition definition, LocalDate from, LocalDate to) {
    return new Builder((LoadedDefinition) definition, from, to);
  }

  Definition definition();

  /** Builds a request. Not thread-safe. */
  final class Builder {
    private final LoadedDefinition definition;
    private final LocalDate from;
    private final LocalDate to;
    private final Map<String, String> parameters;
    private Optional<String> reprocess = Optional.empty();
    private Optional<BigDecimal> budget = Optional.empty();
    private int parallelism = 1;
    private boolean isolate;
    private boolean triggerDownstream;

    private Builder(LoadedDefinition definition, LocalDate from, LocalDate to) {
      this.definition = definition;
      this.from = from;
      this.to = to;
      parameters = new TreeMap<>(definition.spec().schedule().parameters());
    }

    /** A parameter of every run, beside the schedule's own. */
    public Builder parameter(String name, String value) {
      parameters.put(name, value);
      return this;
    }

    /** How many runs may be under way at once, among all workers: 1, the default, to 256. */
    public Builder parallelism(int runs) {
      this.parallelism = runs;
      return this;
    }

    /**
     * Starts no run that is expected to take the backfill's cost past this amount, in the currency
     * of the policy's prices. A later request for the same backfill keeps the budget, unless it
     * gives another.
     */
    public Builder budget(BigDecimal amount) {
      this.budget = Optional.of(amount);
      return this;
    }

    /** Also runs the intervals that are done, and records why. */
    public Builder reprocess(String reason) {
      this.reprocess = Optional.of(reason);
      return this;
    }

    /** Publishes to assets of the backfill's own, and leaves the real ones alone. */
    public Builder isolate(boolean isolate) {
      this.isolate = isolate;
      return this;
    }

    /** Lets its publications start the pipelines that they trigger. By default they do not. */
    public Builder triggerDownstream(boolean trigger) {
      this.triggerDownstream = trigger;
      return this;
    }

    /**
     * Checks the request against its definition.
     *
     * @throws PipelineException if the range or an option cannot be used
     */
    public BackfillRequest build() {
      return new DefaultBackfillRequest(
          definition,
          new DefaultBackfillRequest.BackfillTerms(
              from, to, parameters, reprocess, isolate, triggerDownstream, parallelism, budget));
    }
  }
}
