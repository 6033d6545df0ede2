package dev.penstock.runtime.internal.model.asset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.store.Arrival;
import java.time.ZoneId;
import java.util.Optional;

/** Data that arrived from outside any run, checked for what the store can hold. */
public record DefaultArrival(
    String asset,
    String location,
    Optional<Partition> arrivedPartition,
    Optional<PartitionTimeline> timeline,
    Optional<Long> count,
    Optional<String> label)
    implements Arrival {
  private static final int MAX_VERSION_BYTES = 2_000;

  public DefaultArrival {
    NameRules.require("asset", asset);
    NameRules.requireText("location", location);
    EnvReferences.requireNoneIn("Cannot record " + asset + ": ", location);
    label.ifPresent(version -> NameRules.requireText("version", version));
    // PostgreSQL indexes the version, and limits an index entry by its bytes.
    if (label.filter(version -> version.getBytes(UTF_8).length > MAX_VERSION_BYTES).isPresent()) {
      throw PipelineException.invalid(
          "Cannot record %s: its version takes more than %s bytes. Give a shorter one."
              .formatted(asset, MAX_VERSION_BYTES));
    }
    if (count.orElse(0L) < 0) {
      throw PipelineException.invalid("Cannot record " + asset + ": its record count is negative.");
    }
  }

  @Override
  public Arrival partition(Partition partition) {
    return new DefaultArrival(asset, location, Optional.of(partition), timeline, count, label);
  }

  @Override
  public Arrival grain(Grain grain, ZoneId zone) {
    Optional<PartitionTimeline> chosen = Optional.of(new PartitionTimeline(grain, zone));
    return new DefaultArrival(asset, location, arrivedPartition, chosen, count, label);
  }

  @Override
  public Arrival recordCount(long recordCount) {
    Optional<Long> known = Optional.of(recordCount);
    return new DefaultArrival(asset, location, arrivedPartition, timeline, known, label);
  }

  @Override
  public Arrival version(String version) {
    return new DefaultArrival(
        asset, location, arrivedPartition, timeline, count, Optional.of(version));
  }
}
