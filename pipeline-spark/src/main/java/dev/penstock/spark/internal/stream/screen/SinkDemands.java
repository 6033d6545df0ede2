package dev.penstock.spark.internal.stream.screen;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sink demands of each row beyond the contract. A row that the sink would refuse has to be
 * set aside before the step is staged, or it would stop the stream at each launch.
 */
public interface SinkDemands extends Serializable {
  /** Any row will do. */
  SinkDemands NONE = () -> row -> null;

  /** Is called on an executor, once for each task. */
  RowTest open();

  /** Judges rows on one thread. */
  interface RowTest {
    /** Says why the sink cannot take a row, with no cell; null if it can. */
    @Nullable String objection(Map<String, @Nullable Object> row);
  }
}
