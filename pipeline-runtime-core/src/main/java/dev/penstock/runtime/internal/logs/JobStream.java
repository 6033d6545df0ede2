package dev.penstock.runtime.internal.logs;

/** The two streams that a job prints to. */
public enum JobStream {
  OUT,
  ERR
}
