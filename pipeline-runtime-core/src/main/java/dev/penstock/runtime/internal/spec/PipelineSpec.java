package dev.penstock.runtime.internal.spec;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.context.DefaultRunContext.JobPolicy;
import dev.penstock.runtime.internal.spec.OutputSpec.TableSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A checked definition. Paths and references are as their author wrote them. */
public record PipelineSpec(
    String pipelineId,
    String owner,
    Optional<String> version,
    ProgramSpec program,
    List<InputSpec> inputs,
    List<OutputSpec> outputs,
    PartitionTimeline timeline,
    ScheduleSpec schedule,
    PolicySpec policies,
    RunLimits limits,
    Optional<DeadLetters> deadLetters,
    Optional<AfterPublish> afterPublish,
    @JsonInclude(NON_ABSENT) Optional<List<NotifyRule>> notifyRules,
    @JsonInclude(NON_ABSENT) Optional<LogSpec> logs,
    @JsonInclude(NON_ABSENT) Optional<StreamSpec> stream) {

  /**
   * Stored JSON leaves out an empty {@code notify}, so that older definitions keep their digest.
   */
  public PipelineSpec {
    notifyRules = notifyRules.filter(rules -> !rules.isEmpty());
  }

  public List<NotifyRule> alerts() {
    return notifyRules.orElse(List.of());
  }

  /**
   * What {@code pipeline run} starts: a command if there is one, else a main class.
   *
   * @param onSpark whether the main class is started by {@code spark-submit}
   */
  public record ProgramSpec(
      List<String> command,
      boolean onSpark,
      Optional<String> entrypoint,
      List<String> classpath,
      Optional<Long> memoryBytes,
      Optional<Integer> maxParallelism) {
    /** Whether the command can start it. Otherwise only its owner's own code can. */
    public boolean canBeStarted() {
      return !command.isEmpty() || entrypoint.isPresent();
    }
  }

  /** The definition's {@code policies}, which can only add to the store's. */
  public record PolicySpec(
      Optional<Classification> declared,
      boolean requiresGate,
      boolean reportOnly,
      boolean requiresReconciliation,
      Optional<Boolean> piiLogging,
      Optional<Integer> maxBackfillDays,
      Optional<Duration> closedAfter) {
    public Classification classification() {
      return declared.orElse(Classification.INTERNAL);
    }

    public boolean allowsPiiLogging() {
      return piiLogging.orElse(!isSensitive());
    }

    public boolean isSensitive() {
      return classification().compareTo(Classification.CONFIDENTIAL) >= 0;
    }
  }

  /** Bounds on a run; the timeout is for each attempt. */
  public record RunLimits(
      Optional<Duration> timeout,
      Duration lease,
      int maxAttempts,
      @JsonInclude(NON_ABSENT) Optional<String> pool) {}

  /** Where rejected records go, and how many there may be. */
  public record DeadLetters(
      Optional<String> location, Optional<Integer> maxRejected, Optional<BigDecimal> maxPercent) {}

  /** The command that delivers a publication. */
  public record AfterPublish(List<String> command, boolean idempotent) {}

  /** Whether each run builds on the last, so that it has state and runs one at a time. */
  public boolean isIncremental() {
    return !isStream()
        && outputs.stream()
            .flatMap(output -> output.table().stream())
            .anyMatch(TableSpec::isIncremental);
  }

  /** Whether its run publishes in steps until it is stopped. */
  public boolean isStream() {
    return stream.isPresent();
  }

  public Optional<OutputSpec> output(String asset) {
    return outputs.stream().filter(output -> output.asset().equals(asset)).findFirst();
  }

  /** What a job is told of the policies. */
  public JobPolicy policy() {
    boolean checked = outputs.stream().anyMatch(OutputSpec::hasChecks);
    return new JobPolicy(checked && !policies.reportOnly(), policies.allowsPiiLogging());
  }

  /**
   * The slots that a run over {@code interval} writes.
   *
   * @throws PipelineException unless the interval is made of whole partitions
   */
  public List<AssetSlot> slots(Optional<Interval> interval) {
    if (isStream() && interval.isPresent()) {
      throw PipelineException.invalid(
          "Cannot run %s for an interval: it is a stream. Launch it with no date. To read earlier input again, use 'pipeline streams reset'."
              .formatted(pipelineId));
    }
    List<AssetSlot> slots = new ArrayList<>();
    for (OutputSpec output : outputs) {
      if (output.partitionKey().isEmpty()) {
        slots.add(AssetSlot.whole(output.asset()));
        continue;
      }
      Interval whole = wholePartitions(output, interval);
      timeline
          .partitions(output.partitionKey().get(), whole, output.lastPartitions())
          .forEach(partition -> slots.add(AssetSlot.of(output.asset(), partition)));
    }
    return slots;
  }

  private Interval wholePartitions(OutputSpec output, Optional<Interval> interval) {
    String cannot = "Cannot run " + pipelineId + ": " + output.asset() + " is partitioned into ";
    Interval given =
        interval.orElseThrow(
            () ->
                PipelineException.invalid(
                    cannot
                        + timeline
                        + ", and no interval was given. Pass --date to 'pipeline run', or"
                        + " --pipeline.date to the job."));
    for (Instant edge : List.of(given.start(), given.end())) {
      if (!timeline.floor(edge).equals(edge)) {
        throw PipelineException.invalid(
            "%s%s, and %s falls inside one. Start and end the interval where a partition does, such as %s."
                .formatted(cannot, timeline, edge, timeline.floor(edge)));
      }
    }
    return given;
  }

  /** Whether it is a stream of the changes of tables. */
  public boolean readsChanges() {
    return inputs.stream().anyMatch(input -> input.changes().isPresent());
  }
}
