package dev.penstock.runtime;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.request.FieldSources;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What to run: a definition, the time to cover and parameters. Immutable. Only Penstock implements
 * it.
 */
public interface RunRequest {
  /** Starts a request with no interval and no parameters. */
  static Builder builder(Definition definition) {
    return new Builder((LoadedDefinition) definition);
  }

  Definition definition();

  /** Builds a request. Launching an equal request again finds the same run. Not thread-safe. */
  final class Builder {
    private final LoadedDefinition definition;
    private final Map<String, String> parameters = new TreeMap<>();
    private Optional<Interval> interval = Optional.empty();
    private Optional<String> key = Optional.empty();
    private Optional<String> reprocess = Optional.empty();
    private Optional<LaunchOrigin.ExternalLauncher> launcher = Optional.empty();
    private boolean keepBlocked;
    private boolean scheduled;
    private boolean waitUntilReady;

    private Builder(LoadedDefinition definition) {
      this.definition = definition;
    }

    /** Covers that day in the definition's zone, or the week or month in which it falls. */
    public Builder date(LocalDate date) {
      return interval(definition.spec().timeline().covering(date));
    }

    /** Covers what the schedule's run at this time does, and has the schedule's parameters. */
    public Builder scheduledAt(Instant firesAt) {
      PipelineSpec spec = definition.spec();
      interval(spec.schedule().covered(spec.timeline(), firesAt));
      spec.schedule().parameters().forEach(parameters::putIfAbsent);
      scheduled = true;
      return this;
    }

    /** Covers any interval. With a partitioned output, it must hold whole partitions. */
    public Builder interval(Interval interval) {
      this.interval = Optional.of(interval);
      scheduled = false;
      return this;
    }

    /** Adds a parameter. It is stored, so pass a secret as <code>${env:NAME}</code>. */
    public Builder parameter(String name, String value) {
      parameters.put(name, value);
      return this;
    }

    /**
     * Identifies the run within its pipeline, in place of its interval and parameters. Using the
     * same key with another interval or other parameters is refused.
     */
    public Builder key(String key) {
      this.key = Optional.of(key);
      return this;
    }

    /**
     * Has the job read the dead letters of an earlier run, in place of its source. The pipeline's
     * outputs must all be appended or merged.
     */
    public Builder replay(String runId) {
      return parameter(RunOptions.REPLAY, runId);
    }

    /** Opens a new run even though the last one is done, and records why. */
    public Builder reprocess(String reason) {
      this.reprocess = Optional.of(reason);
      return this;
    }

    /**
     * If the last run is blocked, reports that again rather than opening a new one. By default
     * false.
     */
    public Builder keepBlocked(boolean keepBlocked) {
      this.keepBlocked = keepBlocked;
      return this;
    }

    /**
     * Waits until missing inputs are published, approvals are given, a pause has ended and its pool
     * has a place, or the thread is interrupted. By default such a launch ends at once, with {@link
     * ExitCode#WAITING}.
     */
    public Builder waitUntilReady(boolean waitUntilReady) {
      this.waitUntilReady = waitUntilReady;
      return this;
    }

    /**
     * Records who launches the attempt, such as a Temporal activity, in that system's own names.
     * They play no part in finding the run, so new ones never make it run again.
     *
     * @param tryNumber from 1
     */
    public Builder launcher(String system, String job, String runId, int tryNumber) {
      this.launcher =
          Optional.of(
              new LaunchOrigin.ExternalLauncher(system, job, runId, Optional.of(tryNumber)));
      return this;
    }

    /**
     * Checks the request against its definition.
     *
     * @throws PipelineException if the interval or a parameter cannot be used
     */
    public RunRequest build() {
      FieldSources sources = new FieldSources();
      parameters.keySet().forEach(name -> sources.parameter(name, FieldSources.BUILDER));
      RunOptions ask =
          new RunOptions(
              sources.take(FieldSources.INTERVAL, FieldSources.BUILDER, interval),
              parameters,
              sources.take(FieldSources.KEY, FieldSources.BUILDER, key),
              reprocess,
              keepBlocked,
              scheduled,
              Optional.empty());
      LaunchOrigin origin =
          sources.origin(
              sources.take(FieldSources.LAUNCHER, FieldSources.BUILDER, launcher),
              Optional.empty());
      return new DefaultRunRequest(definition, ask, waitUntilReady, origin);
    }
  }
}
