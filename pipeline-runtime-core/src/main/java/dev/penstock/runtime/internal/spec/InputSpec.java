package dev.penstock.runtime.internal.spec;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.definition.OnMissing;
import java.time.Duration;
import java.util.Optional;

/**
 * One declared input.
 *
 * @param lastPartitions the size of its window, or 0 for just the run's interval
 * @param external where data is that no pipeline here produces
 * @param freshness how long ago the asset may last have been published
 * @param topic set for an external topic, which a stream reads, or a batch job from its cursor
 * @param changes set for an external table whose changes a stream reads
 */
public record InputSpec(
    String asset,
    boolean snapshot,
    int lastPartitions,
    OnMissing onMissing,
    Optional<String> external,
    Optional<Duration> freshness,
    @JsonInclude(NON_ABSENT) Optional<StreamSpec.TopicInput> topic,
    @JsonInclude(NON_ABSENT) Optional<ChangeInput> changes) {

  /**
   * An input with {@code mode: read_changes}.
   *
   * @param table as SQL would name it
   * @param ignoresTruncate whether the stream goes on after a TRUNCATE, which names no row
   */
  public record ChangeInput(String table, String connection, boolean ignoresTruncate) {}

  /** An input whose changes are not read. */
  public InputSpec(
      String asset,
      boolean snapshot,
      int lastPartitions,
      OnMissing onMissing,
      Optional<String> external,
      Optional<Duration> freshness,
      Optional<StreamSpec.TopicInput> topic) {
    this(asset, snapshot, lastPartitions, onMissing, external, freshness, topic, Optional.empty());
  }
}
