package dev.penstock.server.internal.web;

import java.util.concurrent.Semaphore;

/** What one token may still ask of this server. */
final class Allowance {
  private static final int HEARTBEATS_AT_ONCE = 32;

  private final Bucket requests;
  private final Semaphore heartbeats = new Semaphore(HEARTBEATS_AT_ONCE, true);

  /** A caller who is refused again and again must not fill the store. */
  private final Bucket audits = new Bucket(1, 1_000);

  private final Bucket rateAudits = new Bucket(1.0 / 60, 1);

  Allowance(int rate) {
    requests = new Bucket(rate, 2.0 * rate);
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
