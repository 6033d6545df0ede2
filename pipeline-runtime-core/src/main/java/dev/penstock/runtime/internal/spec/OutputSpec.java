package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.spi.Contract;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One declared output.
 *
 * @param lastPartitions how many partitions a run replaces at least, or 0 for just its interval's
 */
public record OutputSpec(
    String asset,
    String sink,
    Optional<String> location,
    Optional<String> partitionKey,
    int lastPartitions,
    Optional<Contract> contract,
    Optional<String> format,
    List<String> nullValues,
    Retention retention) {

  public static final String DEFAULT_SINK = "directory";

  /**
   * A replaced version stays while it is among the newest {@code versions}, or for {@code time}.
   */
  public record Retention(int versions, Duration time) {}
}
