package dev.penstock.controlplane.internal.db;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Times as the store keeps them: microseconds, since 1970 for an instant. */
public final class Micros {
  private Micros() {}

  public static long of(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000;
  }

  public static long of(Duration duration) {
    return TimeUnit.MICROSECONDS.convert(duration);
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
