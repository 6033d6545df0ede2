package dev.penstock.runtime.internal.time;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.internal.shaded.cronutils.model.definition.CronDefinition;
import dev.penstock.internal.shaded.cronutils.model.definition.CronDefinitionBuilder;
import dev.penstock.internal.shaded.cronutils.model.time.ExecutionTime;
import dev.penstock.internal.shaded.cronutils.parser.CronParser;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says when a cron expression fires in a zone. The cron library is given only local times, since it
 * would skip a day on which the clocks skip the hour.
 */
public final class CronSchedule {
  private static final String FORM =
      "is not five cron fields (minute, hour, day of month, month, day of week), such as '0 2 * * *'";
  private static final Pattern OTHER_USE_OF_L = Pattern.compile("[^,]L|L[^,]");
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

  private static final List<String> FIELDS =
      List.of(
          "minute, which must be from 0 to 59",
          "hour, which must be from 0 to 23",
          "day of month, which must be from 1 to 31, or L for the last",
          "month, which must be from 1 to 12, or JAN to DEC",
          "day of week, which must be from 0 to 7, or SUN to SAT");

  /** Unix cron, and {@code L} for the last day of the month. */
  private static final CronDefinition DIALECT =
      CronDefinitionBuilder.defineCron()
          .withMinutes()
          .withValidRange(0, 59)
          .withStrictRange()
          .and()
          .withHours()
          .withValidRange(0, 23)
          .withStrictRange()
          .and()
          .withDayOfMonth()
          .supportsL()
          .withValidRange(1, 31)
          .withStrictRange()
          .and()
          .withMonth()
          .withValidRange(1, 12)
          .withStrictRange()
          .and()
          .withDayOfWeek()
          .withValidRange(0, 7)
          .withMondayDoWValue(1)
          .withIntMapping(7, 0)
          .withStrictRange()
          .and()
          .instance();

  private final List<ExecutionTime> times;
  private final ZoneId zone;
  private final boolean followsRealTime;
  private final boolean namesDays;

  private CronSchedule(
      List<ExecutionTime> times, ZoneId zone, boolean followsRealTime, boolean namesDays) {
    this.namesDays = namesDays;
    this.times = times;
    this.zone = zone;
    this.followsRealTime = followsRealTime;
  }

  /**
   * Parses an expression, or throws {@link IllegalArgumentException} with the rest of a sentence.
   */
  public static CronSchedule parse(String expression, ZoneId zone) {
    String text =
        NICKNAMES.getOrDefault(expression.strip().toLowerCase(Locale.ROOT), expression.strip());
    String[] fields = text.split("\\s+", -1);
    if (fields.length != 5 || text.length() > 500) {
      throw new IllegalArgumentException(FORM);
    }
    String[] plain = CronRanges.unwrap(fields);
    List<ExecutionTime> times;
    try {
      times = times(plain);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(mistake(fields, plain), e);
    }
    if (!fields[2].equals("*") && !fields[4].equals("*")) {
      throw new IllegalArgumentException(
          "is ambiguous: crons differ on whether both day fields must match, or either. Set one to *");
    }
    if (times.stream()
        .allMatch(each -> each.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty())) {
      throw new IllegalArgumentException("never fires: no month of those has such a day");
    }
    return new CronSchedule(
        times,
        zone,
        fields[1].startsWith("*") || isEveryHour(plain[1]),
        Stream.of(fields).skip(2).anyMatch(field -> !field.equals("*")));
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

  /**
   * January has every day of the month and of the week, so it and one day of each other month
   * decide this. The library takes milliseconds for each day that it is asked about.
   */
  public boolean firesEveryDay() {
    LocalDate first = LocalDate.of(2000, 1, 1);
    return !namesDays
        || first
            .datesUntil(first.plusYears(1))
            .filter(day -> day.getMonthValue() == 1 || day.getDayOfMonth() == 1)
            .allMatch(
                day -> nextLocal(day.atStartOfDay().minusMinutes(1)).toLocalDate().equals(day));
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

  /** The library passes over an L in a list, so the L and the other days are parsed apart. */
  private static List<ExecutionTime> times(String[] fields) {
    // The library also takes forms such as 15L and L-3, but crons differ on what those mean.
    if (OTHER_USE_OF_L.matcher(fields[2]).find()) {
      throw new IllegalArgumentException("L must stand by itself");
    }
    return Stream.of(fields[2].split(",", -1))
        .distinct()
        .collect(groupingBy("L"::equals, joining(",")))
        .values()
        .stream()
        .map(days -> times(String.join(" ", fields[0], fields[1], days, fields[3], fields[4])))
        .toList();
  }

  private static ExecutionTime times(String expression) {
    return ExecutionTime.forCron(new CronParser(DIALECT).parse(expression).validate());
  }

  /** Finds the field at fault by trying each with the others left open. */
  private static String mistake(String[] written, String[] plain) {
    for (int i = 0; i < plain.length; i++) {
      String[] alone = {"*", "*", "*", "*", "*"};
      alone[i] = plain[i];
      try {
        List<ExecutionTime> unused = times(alone);
      } catch (RuntimeException e) {
        return "has %s as its %s; use such values, *, lists (1,5), ranges (1-5) or steps (*/2)"
            .formatted(SafeText.quote(written[i]), FIELDS.get(i));
      }
    }
    return FORM;
  }

  private static boolean isEveryHour(String hours) {
    ExecutionTime times = times("0 " + hours + " * * *");
    return IntStream.range(0, 24)
        .allMatch(hour -> times.isMatch(Instant.EPOCH.atZone(ZoneOffset.UTC).plusHours(hour)));
  }

  /** Keeps a skipped firing in its own day, since in the next it would cover the wrong day. */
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
    ZonedDateTime from = after.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC);
    return times.stream()
        .flatMap(each -> each.nextExecution(from).stream())
        .min(Comparator.naturalOrder())
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot find a firing after " + after + ": check its year."))
        .toLocalDateTime();
  }
}
