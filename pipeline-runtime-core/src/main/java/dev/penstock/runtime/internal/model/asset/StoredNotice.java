package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Notice;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Who deprecated an asset or invalidated a version. Its components are also its public JSON. */
public record StoredNotice(String by, Instant at, String reason) implements Notice {
  /** Such as "by ann at 2026-07-03T16:00:00Z: wrong prices". */
  public String text() {
    return SafeText.line(
        "by %s at %s: %s"
            .formatted(by, at.truncatedTo(ChronoUnit.SECONDS), SafeText.shorten(reason, 200)));
  }
}
