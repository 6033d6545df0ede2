package dev.penstock.runtime.internal.explanation;

import java.time.Instant;
import java.util.Optional;

/**
 * That retention has given up a version's files, or a table's snapshot.
 *
 * @param at empty while the deletion is under way, or if no time was recorded for it
 */
public record RetentionDeletion(Optional<Instant> at) {

  /** Whether it shows in an account of that time. One with no time shows only in the present. */
  public boolean showsAsOf(Optional<Instant> time) {
    return time.isEmpty() || at.filter(deleted -> !deleted.isAfter(time.get())).isPresent();
  }
}
