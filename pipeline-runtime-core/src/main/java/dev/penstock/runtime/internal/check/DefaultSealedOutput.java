package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.RunFacts;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * An output that its job can no longer change.
 *
 * @param zone in which the pipeline's days begin
 * @param sensitive whether figures that give cell values away must be withheld
 */
public record DefaultSealedOutput(
    OutputSpec spec, List<OutputPart> parts, ZoneId zone, boolean sensitive, RunFacts surroundings) {
  /**
   * One slot's data.
   *
   * @param interval what the partition covers, or else the run
   */
  public record OutputPart(Optional<Partition> partition, Optional<Interval> interval, DataLocation place) {}
}
