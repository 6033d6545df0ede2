package dev.penstock.runtime;

import dev.penstock.runtime.internal.model.Names;
import java.util.Optional;

/** What {@link PipelineRuntime#adopt} is to take over, and why. Immutable. */
public final class AdoptionRequest {
  private final String asset;
  private final String reason;
  private final Optional<Partition> partition;
  private final boolean dryRun;

  private AdoptionRequest(
      String asset, String reason, Optional<Partition> partition, boolean dryRun) {
    this.asset = asset;
    this.reason = reason;
    this.partition = partition;
    this.dryRun = dryRun;
  }

  /** Every slot of the asset whose marker the store does not know. */
  public static AdoptionRequest of(String asset, String reason) {
    return new AdoptionRequest(
        Names.require("asset", asset),
        Names.requireText("reason", reason),
        Optional.empty(),
        false);
  }

  /** This partition alone. */
  public AdoptionRequest only(Partition one) {
    return new AdoptionRequest(asset, reason, Optional.of(one), dryRun);
  }

  /** Whether to report what would be adopted, and change nothing. */
  public AdoptionRequest dryRun(boolean wanted) {
    return new AdoptionRequest(asset, reason, partition, wanted);
  }

  public String asset() {
    return asset;
  }

  public String reason() {
    return reason;
  }

  public Optional<Partition> partition() {
    return partition;
  }

  public boolean isDryRun() {
    return dryRun;
  }
}
