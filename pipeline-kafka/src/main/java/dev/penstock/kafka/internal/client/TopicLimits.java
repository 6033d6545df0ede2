package dev.penstock.kafka.internal.client;

/**
 * What a topic accepts.
 *
 * @param batchBytes its {@code max.message.bytes}, or our producers' limit if that is lower
 * @param compacted whether it refuses records that have no key
 */
public record TopicLimits(int batchBytes, boolean compacted) {
  /** The limits of a topic with Kafka's default settings. */
  public static final TopicLimits DEFAULT = new TopicLimits(1_048_588, false);

  /**
   * The most that a record's key, value and headers may take. The rest is for framing, and for data
   * that compression makes larger.
   */
  public int recordBytes() {
    return batchBytes - batchBytes / 200 - 256;
  }
}
