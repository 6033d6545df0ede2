package dev.penstock.testkit.stream;

import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.StoreFixture;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/**
 * A store whose clock stands still. Cases use it one after another, since making one takes long.
 */
final class SteppedStore implements AutoCloseable {
  private static final Duration PAST_LEASE = Duration.ofMinutes(3);

  private final StoreFixture fixture;
  private final ControlPlane client;
  private Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);

  SteppedStore(StoreFixture fixture) {
    this.fixture = fixture;
    fixture.setTime(now);
    client = fixture.connect();
  }

  ControlPlane client() {
    return client;
  }

  Map<String, String> variables() {
    return fixture.variables();
  }

  Instant now() {
    return now;
  }

  void outlastLease() {
    now = now.plus(PAST_LEASE);
    fixture.setTime(now);
  }

  @Override
  public void close() {
    try (fixture) {
      client.close();
    }
  }
}
