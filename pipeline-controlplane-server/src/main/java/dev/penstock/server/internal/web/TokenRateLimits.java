package dev.penstock.server.internal.web;

import java.util.concurrent.Semaphore;

/** The limits that this server applies to one token. */
final class TokenRateLimits {
  private static final int HEARTBEATS_AT_ONCE = 32;

  private final RateLimiter requests;
  private final Semaphore heartbeats = new Semaphore(HEARTBEATS_AT_ONCE, true);

  /** Audits of refusals are limited, so that a caller who keeps failing cannot fill the store. */
  private final RateLimiter audits = new RateLimiter(1, 1_000);

  private final RateLimiter rateAudits = new RateLimiter(1.0 / 60, 1);

  TokenRateLimits(int rate) {
    requests = new RateLimiter(rate, 2.0 * rate);
  }

  boolean takeRequest() {
    return requests.take();
  }

  Semaphore heartbeats() {
    return heartbeats;
  }

  boolean takeAudit(int status) {
    return (status == 429 ? rateAudits : audits).take();
  }
}
