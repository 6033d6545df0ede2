package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.runtime.spi.quality.RunFacts;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.Function;

/**
 * What rules know about one part besides its rows: its partition, its time and its run.
 *
 * @param checksPartition whether rows can lie outside the span; a table's cannot, as its column
 *     says where each is
 * @param end when what the data covers ends
 * @param sensitive whether every column is to be treated as classified
 * @param run empty outside a run
 */
public record RuleContext(
    Optional<PartitionSpan> span,
    boolean checksPartition,
    Instant end,
    ZoneId zone,
    boolean sensitive,
    Function<String, Optional<BigDecimal>> totals,
    Optional<RunFacts> run) {
  /** How far the clock that stamped the data may be ahead of the checker's. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /**
   * The latest time that is not in the future. A run for a past interval may hold values from after
   * its end, such as the time of loading. Outside a run, the end is the time of the check.
   */
  public ZonedDateTime latest(Instant now) {
    return (run.isPresent() && now.isAfter(end) ? now : end).plus(CLOCK_SKEW).atZone(zone);
  }
}
