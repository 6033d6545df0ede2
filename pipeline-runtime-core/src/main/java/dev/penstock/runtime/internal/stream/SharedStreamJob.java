package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.Job;

/**
 * A stream whose work several processes share. One holds the lease, and the others join its
 * attempt.
 */
public interface SharedStreamJob extends Job {
  /** Works for another process's attempt, and returns when {@link JoinedAttempt#goesOn} says so. */
  void join(JoinedAttempt attempt) throws Exception;
}
