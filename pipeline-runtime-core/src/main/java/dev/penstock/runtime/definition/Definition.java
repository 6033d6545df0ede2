package dev.penstock.runtime.definition;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A valid pipeline definition, with the text of its contracts. Immutable. Only Penstock implements
 * it.
 */
public interface Definition {
  /**
   * Reads a YAML file. Relative paths in it start at its folder.
   *
   * @throws PipelineException listing every mistake with its line
   */
  static Definition load(Path file) {
    return DefinitionLoader.fromFile(file);
  }

  /**
   * Reads a YAML resource. Its contracts are sibling resources, and its relative locations start at
   * the working directory.
   *
   * @throws PipelineException listing every mistake with its line
   */
  static Definition loadResource(String name) {
    return DefinitionLoader.fromResource(name);
  }

  /** Starts a definition in Java. Relative paths start at the working directory. */
  static Builder builder(String pipelineId, String owner) {
    return new Builder(pipelineId, owner);
  }

  String pipelineId();

  /** The team that answers for the pipeline. */
  String owner();

  /**
   * Each method sets a key of the YAML, which has the same default here. Values are checked by
   * {@link #build}. Not thread-safe.
   */
  final class Builder {
    private final Map<String, Object> root = new HashMap<>();
    private final Map<String, Object> schedule = new HashMap<>();
    private final Map<String, Object> policies = new HashMap<>();
    private final Map<String, Object> runtimeConfig = new HashMap<>();
    private final Map<String, Object> deadLetters = new HashMap<>();
    private final List<Object> inputs = new ArrayList<>();
    private final List<Object> outputs = new ArrayList<>();
    private final List<Object> alerts = new ArrayList<>();

    private Builder(String pipelineId, String owner) {
      root.putAll(Map.of("pipeline", pipelineId, "owner", owner));
      root.putAll(Map.of("inputs", inputs, "outputs", outputs));
      root.putAll(Map.of("schedule", schedule, "policies", policies));
      root.put("runtime_config", runtimeConfig);
    }

    public Builder version(String version) {
      return set(root, "version", version);
    }

    /** Adds an input. */
    public Builder input(Input input) {
      inputs.add(input.keys().toMap());
      return this;
    }

    /** Adds an output. */
    public Builder output(Output output) {
      outputs.add(output.keys().toMap());
      return this;
    }

    /** Where the pipeline's days begin; by default UTC. */
    public Builder timezone(ZoneId zone) {
      return set(schedule, "timezone", zone);
    }

    /** How much one run covers; by default a day. */
    public Builder grain(Grain grain) {
      return set(schedule, "grain", grain);
    }

    /** Has a scheduler open a run whenever this expression of five fields fires. */
    public Builder cron(String expression) {
      return set(schedule, "expression", expression);
    }

    /** How long after an interval comes due it must be published, or else an alert is sent. */
    public Builder deadline(Duration time) {
      return set(schedule, "deadline", time);
    }

    /**
     * Sends alerts to a channel, whose address is in the variable {@code PIPELINE_CHANNEL_<NAME>}.
     *
     * @param occasions any of failed, blocked, deadline, stale, approval and recovered; if there is
     *     none, failed, blocked and any deadline
     */
    public Builder notify(String channel, String... occasions) {
      alerts.add(
          occasions.length == 0
              ? Map.of("channel", channel)
              : Map.of("channel", channel, "when", List.of(occasions)));
      return set(root, "notify", alerts);
    }

    /** Has a scheduler open a run whenever an input is published. */
    public Builder triggeredByInputs() {
      return set(schedule, "type", "asset");
    }

    /** Refuses any output whose contract has no blocking rule that reconciles it. */
    public Builder publishRequiresReconciliation() {
      return set(policies, "publish_requires_reconciliation", true);
    }

    public Builder maxBackfillDaysWithoutApproval(int days) {
      return set(policies, "max_backfill_days_without_approval", days);
    }

    /** Makes a correction need approval once its partition has been over for this long. */
    public Builder closedAfter(Duration time) {
      return set(policies, "closed_after", time);
    }

    public Builder piiLoggingAllowed(boolean allowed) {
      return set(policies, "pii_logging_allowed", allowed);
    }

    public Builder dataClassification(Classification classification) {
      return set(policies, "data_classification", classification);
    }

    /** Refuses any output that has no contract. */
    public Builder requiresQualityGate() {
      return set(policies, "requires_quality_gate", true);
    }

    /** Runs and records the checks but lets nothing block, as {@code gate: report} does. */
    public Builder reportOnlyGate() {
      return set(policies, "gate", "report");
    }

    /** Lets the job reject this many records, as {@code dead_letters.max_rejected} does. */
    public Builder maxRejected(int records) {
      return deadLetters("max_rejected", records);
    }

    /** Lets the job reject this share of what it reads, from 0 to 100. */
    public Builder maxRejectedPercent(double percent) {
      return deadLetters(
          "max_percent", BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString());
    }

    /** By default a folder in {@code PIPELINE_HOME/dead-letters}. */
    public Builder deadLetterLocation(Path folder) {
      return deadLetters("location", folder);
    }

    /** Runs a command once the outputs are published. */
    public Builder afterPublish(List<String> command, boolean idempotent) {
      return set(
          root, "after_publish", Map.of("command", List.copyOf(command), "idempotent", idempotent));
    }

    /** How long one attempt may take; by default there is no limit. */
    public Builder timeout(Duration timeout) {
      return set(runtimeConfig, "timeout", timeout);
    }

    /**
     * How long a silent worker keeps its run, before another may take it over; by default 2
     * minutes.
     */
    public Builder lease(Duration lease) {
      return set(runtimeConfig, "lease", lease);
    }

    /** How many attempts a run gets, the first included; by default 3. */
    public Builder maxAttempts(int maxAttempts) {
      return set(runtimeConfig, "max_attempts", maxAttempts);
    }

    /** Has each attempt take a place in this pool, whose size the store's policy sets. */
    public Builder pool(String name) {
      return set(runtimeConfig, "pool", name);
    }

    /**
     * Reads the contracts and checks the whole.
     *
     * @throws PipelineException listing every mistake
     */
    public Definition build() {
      return DefinitionLoader.fromKeys(root);
    }

    private Builder deadLetters(String key, Object value) {
      root.put("dead_letters", deadLetters);
      return set(deadLetters, key, value);
    }

    private Builder set(Map<String, Object> section, String key, Object value) {
      section.put(key, value);
      return this;
    }
  }
}
