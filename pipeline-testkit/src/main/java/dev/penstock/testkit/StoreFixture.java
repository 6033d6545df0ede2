package dev.penstock.testkit;

import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.store.ControlPlane;
import java.time.Instant;
import java.util.Map;

/**
 * One new, empty store, for one test of the {@link StoreContract}. You implement it, so it gains
 * only default methods.
 */
public interface StoreFixture extends AutoCloseable {
  /** Opens another client, whose changes are recorded under that name. The suite closes it. */
  ControlPlane connect(String actor);

  /** As {@link #connect(String)}, for the user of this process. */
  default ControlPlane connect() {
    return connect(WorkerSettings.defaultActor());
  }

  /** The {@code PIPELINE_} variables with which another process reaches the store. */
  Map<String, String> variables();

  /** Stops the store's clock at this time. Until the first call, it keeps real time. */
  void setTime(Instant time);

  /** Takes a backup, and returns what restores it. No client is in use during either. */
  Runnable backUp();

  @Override
  void close();
}
