package dev.penstock.boundary;

import dev.penstock.runtime.RunContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Puts a boundary's name and its run's ids in a thread's MDC, and puts back what was there. */
final class BoundaryLogIds {
  private static final String[] KEYS = {"boundary", "runId", "pipelineId", "attempt"};

  private final String[] values;

  BoundaryLogIds(String boundary) {
    values = new String[] {boundary};
  }

  BoundaryLogIds(String boundary, RunContext run) {
    values =
        new String[] {boundary, run.runId(), run.pipelineId(), Integer.toString(run.attempt())};
  }

  /**
   * Sets the ids. It touches only the keys that differ, since copying the whole map would cost more
   * than the call.
   */
  MdcScope enter() {
    @Nullable String[] earlier = new String[values.length];
    for (int i = 0; i < values.length; i++) {
      earlier[i] = MDC.get(KEYS[i]);
      if (!values[i].equals(earlier[i])) {
        MDC.put(KEYS[i], values[i]);
      }
    }
    return () -> restore(earlier);
  }

  private void restore(@Nullable String[] earlier) {
    for (int i = 0; i < values.length; i++) {
      if (earlier[i] == null) {
        MDC.remove(KEYS[i]);
      } else if (!values[i].equals(earlier[i])) {
        MDC.put(KEYS[i], earlier[i]);
      }
    }
  }

  interface MdcScope extends AutoCloseable {
    @Override
    void close();
  }
}
