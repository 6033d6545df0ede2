package dev.penstock.controlplane.internal.jdbc.db;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Times as the store keeps them: microseconds, since 1970 for an instant. */
public final class EpochMicros {
  /** About 73,000 years. It is beyond any stored time, and sums of a few such still fit a long. */
  private static final long FARTHEST = Long.MAX_VALUE / 4;

  private EpochMicros() {}

  public static long of(Instant instant) {
    return bounded(TimeUnit.SECONDS.toMicros(instant.getEpochSecond())) + instant.getNano() / 1_000;
  }

  public static long of(Duration duration) {
    return bounded(TimeUnit.MICROSECONDS.convert(duration));
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static long bounded(long micros) {
    return Math.max(-FARTHEST, Math.min(FARTHEST, micros));
  }
}
