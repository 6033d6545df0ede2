package dev.penstock.kafka.internal.recording;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StreamState;

/** The records that a stream on Kafka Streams has read, and that wait in its repartition topics. */
public final class RepartitionBacklog {
  /** The key of a restore point under which the engine lists them, as a JSON array. */
  public static final String KEY = "waiting";

  private RepartitionBacklog() {}

  /** Whether none waited at the head. Streams on other engines never have any. */
  public static boolean isEmpty(StreamState state) {
    return state
        .head()
        .map(DecidedStep::submission)
        .flatMap(RecorderPoint::of)
        .map(point -> point.kept().get(KEY))
        .map("[]"::equals)
        .orElse(true);
  }
}
