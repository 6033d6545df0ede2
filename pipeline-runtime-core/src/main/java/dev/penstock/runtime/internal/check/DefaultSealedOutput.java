package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.quality.SealedOutput;
import dev.penstock.runtime.spi.quality.SealedPart;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** The {@link SealedOutput} that an attempt hands to each of an output's checks. */
public record DefaultSealedOutput(
    List<SealedPart> parts,
    ZoneId zone,
    boolean isSensitive,
    Optional<String> format,
    Optional<String> encoding,
    List<String> nullValues,
    RunFacts run)
    implements SealedOutput {
  public record DefaultPart(
      Optional<Partition> partition, Optional<Interval> interval, DataLocation location)
      implements SealedPart {}
}
