package dev.penstock.runtime.internal.explanation;

import java.time.Instant;
import java.util.Optional;

/**
 * Records that retention has deleted a version's files, or a table's snapshot.
 *
 * @param at empty while the deletion is under way, or if no time was recorded for it
 */
public record RetentionDeletion(Optional<Instant> at) {

  /** Whether an explanation as of that time shows it. Without a time, only the present one does. */
  public boolean showsAsOf(Optional<Instant> time) {
    return time.isEmpty() || at.filter(deleted -> !deleted.isAfter(time.get())).isPresent();
  }
}
