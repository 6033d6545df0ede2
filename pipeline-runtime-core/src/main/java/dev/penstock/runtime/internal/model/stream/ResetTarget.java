package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.time.TimeParser;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;

/**
 * Where a reset puts a stream in its input.
 *
 * @param time set for {@link ResetKind#TIME} alone
 * @param savepoint the path, for {@link ResetKind#SAVEPOINT} alone
 * @param dropState whether a query may go on without what it has gathered from earlier records
 */
public record ResetTarget(
    ResetKind kind, Optional<Instant> time, Optional<String> savepoint, boolean dropState) {
  /** The engine finds the offsets at its next start. */
  public enum ResetKind {
    /** The oldest records that the topics still have. */
    EARLIEST,
    /** The ends of the topics. */
    LATEST,
    /** The first records with a Kafka timestamp at or after a time. */
    TIME,
    /** The position in the sink's own marker, for a store or a table that was restored. */
    COMMITTED,
    /** The position and the state in one of Flink's savepoints or checkpoints. */
    SAVEPOINT
  }

  public ResetTarget {
    if (time.isPresent() != (kind == ResetKind.TIME)
        || savepoint.isPresent() != (kind == ResetKind.SAVEPOINT)) {
      throw PipelineException.invalid(
          "Cannot reset to that: give either a time or a savepoint, or earliest, latest or committed.");
    }
    time.ifPresent(RunOptions::checkYear);
    savepoint.ifPresent(path -> NameRules.requireText("savepoint", path));
    if (savepoint.filter(SecretRedactor::holdsCredential).isPresent()) {
      throw PipelineException.invalid(
          "Cannot reset to that savepoint: its path has a credential. Set that in Flink's configuration.");
    }
  }

  public static ResetTarget of(ResetKind kind) {
    return new ResetTarget(kind, Optional.empty(), Optional.empty(), false);
  }

  public static ResetTarget at(Instant time) {
    return new ResetTarget(ResetKind.TIME, Optional.of(time), Optional.empty(), false);
  }

  /** Reads what {@link #describe} writes. A time with no offset is in UTC. */
  public static ResetTarget parse(String text) {
    if (text.matches("(?i)earliest|latest|committed")) {
      return of(ResetKind.valueOf(text.toUpperCase(Locale.ROOT)));
    }
    if (text.matches("([A-Za-z][\\w+.-]*:)?/.+")) {
      return new ResetTarget(ResetKind.SAVEPOINT, Optional.empty(), Optional.of(text), false);
    }
    if (!text.matches("\\d.*")) {
      throw PipelineException.invalid(
          "Cannot reset to %s: give earliest, latest, committed, a time such as 2026-07-03T16:00:00Z, or a savepoint's full path."
              .formatted(SafeText.quote(text)));
    }
    return at(TimeParser.instant(text, ZoneOffset.UTC));
  }

  public ResetTarget withDropState(boolean drop) {
    return new ResetTarget(kind, time, savepoint, drop);
  }

  /** Such as "earliest", or the time. */
  public String describe() {
    return time.map(Instant::toString)
        .or(() -> savepoint)
        .orElse(kind.name().toLowerCase(Locale.ROOT));
  }
}
