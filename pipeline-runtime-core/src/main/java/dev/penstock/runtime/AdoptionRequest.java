package dev.penstock.runtime;

import dev.penstock.runtime.internal.recovery.DefaultAdoptionRequest;
import java.util.Optional;

/**
 * What {@link PipelineRuntime#adopt} is to take over, and why. Immutable: each method returns a
 * changed copy. Only Penstock implements it.
 */
public interface AdoptionRequest {
  /**
   * Every partition of the asset whose marker the store does not know.
   *
   * @throws PipelineException if the name is no asset's, or the reason is blank
   */
  static AdoptionRequest of(String asset, String reason) {
    return new DefaultAdoptionRequest(asset, reason, Optional.empty());
  }

  /** This partition alone. */
  AdoptionRequest partition(Partition partition);
}
