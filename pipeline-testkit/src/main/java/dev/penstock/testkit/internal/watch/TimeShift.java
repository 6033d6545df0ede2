package dev.penstock.testkit.internal.watch;

import dev.penstock.runtime.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;

/** Gives a job and its libraries another wall clock or default zone. */
public final class TimeShift {
  /** These classes only read the time for their caller, so the caller counts as the reader. */
  private static final Pattern TIME_PLUMBING =
      Pattern.compile(
          "(java\\.(?!util\\.logging|net|security)|sun\\.util|dev\\.penstock\\.testkit\\.internal\\.(watch|boot)).*");

  /**
   * Timeouts, timers and certificates need the real time, and a shifted log could roll files away.
   */
  private static final Pattern KEEPS_REAL_TIME =
      Pattern.compile(
          "(javax?|jdk|sun|com\\.sun|org\\.slf4j|ch\\.qos|org\\.apache\\.(logging|log4j)|io\\.micrometer|io\\.github\\.resilience4j"
              + "|org\\.jdbi\\.v3\\.core\\.statement|dev\\.penstock\\.(runtime|boundary|quality|controlplane))\\..*");

  private final Duration offset;
  private final Optional<TimeZone> zone;
  private final Set<String> readers = Collections.synchronizedSet(new LinkedHashSet<>());

  private TimeShift(Duration offset, Optional<TimeZone> zone) {
    this.offset = offset;
    this.zone = zone;
  }

  public static TimeShift by(Duration offset) {
    return new TimeShift(offset, Optional.empty());
  }

  public static TimeShift to(ZoneId zone) {
    return new TimeShift(Duration.ZERO, Optional.of(TimeZone.getTimeZone(zone)));
  }

  /** Checks that the JVM accepted the instrumentation, since every job would pass otherwise. */
  public static void requireWorking() {
    Set<Class<?>> seen = new HashSet<>();
    WorkObserver watcher =
        new WorkObserver(
            real -> {
              seen.add(real instanceof TimeZone ? TimeZone.class : real.getClass());
              return real;
            });
    try {
      watcher.during(ZonedDateTime::now);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    if (!seen.containsAll(Set.of(Instant.class, TimeZone.class))) {
      throw new IllegalStateException(
          "Cannot shift the clock on Java %s. Run the proof on Java 17 to 25, or upgrade Penstock."
              .formatted(Runtime.version().feature()));
    }
  }

  public Job around(Job job) {
    return run ->
        new WorkObserver(this::shift)
            .during(
                () -> {
                  job.run(run);
                  return run;
                });
  }

  /** The lines that were given the shifted time or zone. */
  public List<String> readers() {
    return List.copyOf(readers);
  }

  private Object shift(Object real) {
    if (real instanceof Instant now && zone.isEmpty() && noteReader()) {
      return now.plus(offset);
    }
    return real instanceof TimeZone && zone.isPresent() && noteReader() ? zone.get() : real;
  }

  private boolean noteReader() {
    Optional<StackWalker.StackFrame> reader =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(frame -> !TIME_PLUMBING.matcher(frame.getClassName()).matches())
                        .findFirst());
    // With no such frame, a method reference is running on a pool's thread.
    if (reader
        .filter(frame -> KEEPS_REAL_TIME.matcher(frame.getClassName()).matches())
        .isPresent()) {
      return false;
    }
    readers.add(
        reader
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
            .orElse("a pool's task"));
    return true;
  }
}
