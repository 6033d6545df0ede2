package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.StaleRun;
import java.util.List;

public record StoredStaleRun(
    StoredRun run, String cause, boolean isIncremental, List<StoredStatus> unfit)
    implements StaleRun {
  @Override
  public List<AssetStatus> unfitInputs() {
    return List.copyOf(unfit);
  }
}
