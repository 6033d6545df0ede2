package dev.penstock.runtime.store;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.worker.WorkerSettings;

/**
 * A connection to the store of runs and assets. It is thread-safe, and every change is recorded
 * under the actor that it was opened for. Each call may throw a {@link PipelineException}, with
 * {@link ExitCode#RETRYABLE} where the store was out of reach; such a call is safe to repeat.
 *
 * <p>Its parts are thread-safe too, and what they return is the state at one moment. Only Penstock
 * implements it; tests get one from the testkit.
 */
public interface ControlPlane extends AutoCloseable {
  /**
   * Opens the store that {@code PIPELINE_STORE} names, or else SQLite in {@code PIPELINE_HOME}.
   *
   * @throws PipelineException if it cannot be opened
   */
  static ControlPlane open() {
    return WorkerSettings.fromEnvironment(System.getenv()).openStore();
  }

  Runs runs();

  Assets assets();

  Deployments deployments();

  Policies policies();

  Approvals approvals();

  Backfills backfills();

  Effects effects();

  Audit audit();

  Maintenance maintenance();

  /** Closes the connections that it opened. A {@code DataSource} is left to its owner. */
  @Override
  void close();
}
