package dev.penstock.runtime.internal.model;

import dev.penstock.internal.shaded.cronutils.model.CronType;
import dev.penstock.internal.shaded.cronutils.model.definition.CronDefinitionBuilder;
import dev.penstock.internal.shaded.cronutils.model.time.ExecutionTime;
import dev.penstock.internal.shaded.cronutils.parser.CronParser;
import dev.penstock.runtime.PipelineException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * When a cron expression fires in a zone. The library sees only local times, since it would skip a
 * day on which the clocks do.
 */
public final class Cron {
  private static final String FORM =
      "is not five cron fields (minute, hour, day of month, month, day of week), such as '0 2 * * *'";
  private static final Map<String, String> NICKNAMES =
      Map.of(
          "@hourly",
          "0 * * * *",
          "@daily",
          "0 0 * * *",
          "@midnight",
          "0 0 * * *",
          "@weekly",
          "0 0 * * 0",
          "@monthly",
          "0 0 1 * *",
          "@yearly",
          "0 0 1 1 *",
          "@annually",
          "0 0 1 1 *");

  private final ExecutionTime times;
  private final ZoneId zone;
  private final boolean followsRealTime;

  private Cron(ExecutionTime times, ZoneId zone, boolean followsRealTime) {
    this.times = times;
    this.zone = zone;
    this.followsRealTime = followsRealTime;
  }

  /** Refuses with an {@link IllegalArgumentException} that holds the rest of a sentence. */
  public static Cron parse(String expression, ZoneId zone) {
    String text =
        NICKNAMES.getOrDefault(expression.strip().toLowerCase(Locale.ROOT), expression.strip());
    String[] fields = text.split("\\s+", -1);
    if (fields.length != 5 || text.length() > 500) {
      throw new IllegalArgumentException(FORM);
    }
    if (!fields[2].equals("*") && !fields[4].equals("*")) {
      throw new IllegalArgumentException(
          "is ambiguous: crons differ on whether both day fields must match, or either. Set one to *");
    }
    String[] plain = CronRanges.unwrap(fields);
    ExecutionTime times;
    try {
      times = times(String.join(" ", plain));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(FORM, e);
    }
    if (times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
      throw new IllegalArgumentException("never fires: no month of those has such a day");
    }
    return new Cron(times, zone, fields[1].startsWith("*") || isEveryHour(plain[1]));
  }

  /**
   * The first firing after a time. With a fixed hour, a time that clocks skip fires when they have
   * jumped, and one that they repeat fires the first time.
   */
  public Instant next(Instant after) {
    if (followsRealTime) {
      return nextInRealTime(after, zone.getRules().getOffset(after), after);
    }
    LocalDateTime local = LocalDateTime.ofInstant(after, zone);
    while (true) {
      local = nextLocal(local);
      ZoneOffsetTransition jump = zone.getRules().getTransition(local);
      Instant fire =
          jump != null && jump.isGap() ? beside(jump, local) : local.atZone(zone).toInstant();
      if (fire.isAfter(after)) {
        return fire;
      }
    }
  }

  /** The last firing at or before a time. */
  public Instant latest(Instant until) {
    Duration back = Duration.ofMinutes(1);
    while (next(until.minus(back)).isAfter(until)) {
      back = back.multipliedBy(2);
    }
    Instant fire = next(until.minus(back));
    for (Instant later = next(fire); !later.isAfter(until); later = next(later)) {
      fire = later;
    }
    return fire;
  }

  private static ExecutionTime times(String expression) {
    CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    return ExecutionTime.forCron(parser.parse(expression).validate());
  }

  private static boolean isEveryHour(String hours) {
    ExecutionTime times = times("0 " + hours + " * * *");
    return IntStream.range(0, 24)
        .allMatch(hour -> times.isMatch(Instant.EPOCH.atZone(ZoneOffset.UTC).plusHours(hour)));
  }

  /** Moved into the next day, a firing would cover another day than its own. */
  private static Instant beside(ZoneOffsetTransition jump, LocalDateTime skipped) {
    return jump.getDateTimeAfter().toLocalDate().equals(skipped.toLocalDate())
        ? jump.getInstant()
        : jump.getInstant().minusSeconds(60);
  }

  private Instant nextInRealTime(Instant after, ZoneOffset offset, Instant inForceAt) {
    Instant fire = nextLocal(LocalDateTime.ofInstant(after, offset)).toInstant(offset);
    ZoneOffsetTransition jump = zone.getRules().nextTransition(inForceAt);
    return jump == null || fire.isBefore(jump.getInstant())
        ? fire
        : nextInRealTime(
            jump.getInstant().minusSeconds(1), jump.getOffsetAfter(), jump.getInstant());
  }

  private LocalDateTime nextLocal(LocalDateTime after) {
    return times
        .nextExecution(after.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot find a firing after " + after + ": check its year."))
        .toLocalDateTime();
  }
}
