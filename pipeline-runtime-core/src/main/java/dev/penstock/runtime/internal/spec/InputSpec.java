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
 */
public record InputSpec(
    String asset,
    boolean snapshot,
    int lastPartitions,
    OnMissing onMissing,
    Optional<String> external,
    Optional<Duration> freshness,
    @JsonInclude(NON_ABSENT) Optional<StreamSpec.TopicInput> topic) {}
