package dev.penstock.kafka.stream;

import java.time.Instant;
import java.util.concurrent.CountDownLatch;

/** The row of the cases that Kafka Streams and Beam share. */
public record Sale(long orderId, long amount, Instant placedAt) {
  /** A sale of this amount holds its worker up until the test lets it go on. */
  static final long HELD = 777;

  /** Names the order at which a child JVM dies. */
  static final String FATAL = "fatal.order";

  static volatile CountDownLatch hold = new CountDownLatch(0);

  /** The job's own code. */
  public Sale handled() {
    if (orderId == Long.getLong(FATAL, -1)) {
      Runtime.getRuntime().halt(9);
    }
    try {
      if (amount == HELD) {
        hold.await();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return this;
  }
}
