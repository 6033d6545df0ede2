package dev.penstock.runtime.internal.model.alert;

/** Where an alert stands, in the order in which it may pass through these. */
public enum AlertState {
  /** Its run can be tried again. It is sent only if nobody does that. */
  DEFERRED,
  /** It waits for the rest of a backfill or a catch-up, so that one message tells of all. */
  GATHERING,
  /** It waits for a process that has the channel's address, or for the channel to take it. */
  WAITING,
  SENT,
  DISCARDED
}
