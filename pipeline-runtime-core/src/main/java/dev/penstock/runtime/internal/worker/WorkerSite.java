package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import java.nio.file.Path;
import java.util.Map;

/** The place where a job runs. */
public record WorkerSite(Path home, Map<String, String> environment, WorkerIdentity worker) {

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return worker.name();
  }
}
