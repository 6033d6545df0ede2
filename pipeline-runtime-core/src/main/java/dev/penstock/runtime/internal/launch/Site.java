package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.internal.model.Worker;
import java.nio.file.Path;
import java.util.Map;

/** The place where a job runs. */
public record Site(Path home, Map<String, String> environment, Worker worker) {

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return worker.name();
  }
}
