package dev.penstock.runtime.internal.model.context;

import dev.penstock.runtime.RunContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Puts a run's ids in a thread's MDC, and takes them out again. */
public final class LogContext implements AutoCloseable {
  private final @Nullable Map<String, String> earlier = MDC.getCopyOfContextMap();

  /** Sets the ids until {@link #close}. */
  public LogContext(RunContext context) {
    put(context);
  }

  /** Sets the ids for the rest of the thread's life. */
  public static void put(RunContext context) {
    MDC.put("runId", context.runId());
    MDC.put("pipelineId", context.pipelineId());
    MDC.put("attempt", Integer.toString(context.attempt()));
  }

  @Override
  public void close() {
    if (earlier == null) {
      MDC.clear();
    } else {
      MDC.setContextMap(earlier);
    }
  }
}
