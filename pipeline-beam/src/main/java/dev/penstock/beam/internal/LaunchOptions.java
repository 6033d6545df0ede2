package dev.penstock.beam.internal;

import org.apache.beam.sdk.options.Hidden;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * Tells the sources of the current launch. A source that Flink restores from a savepoint is an
 * earlier launch's.
 */
@Hidden
public interface LaunchOptions extends PipelineOptions {
  /** A {@link SourceLaunch} as JSON. */
  String getPenstockLaunch();

  void setPenstockLaunch(String json);

  /**
   * The serialized {@link KafkaConnection}. In a source, its secrets would enter Flink's
   * checkpoints.
   */
  @Hidden
  String getPenstockConnection();

  void setPenstockConnection(String base64);
}
