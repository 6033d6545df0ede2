package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Notice;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A {@link Notice}. */
public record StoredNotice(String by, Instant at, String reason) implements Notice {
  /** Such as "by ann at 2026-07-03T16:00:00Z: wrong prices". */
  public String text() {
    return Plain.line(
        "by %s at %s: %s"
            .formatted(by, at.truncatedTo(ChronoUnit.SECONDS), Plain.shorten(reason, 200)));
  }
}
