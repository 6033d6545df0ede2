package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.time.Clock;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

@PipelineTest
@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"}) // These are the faults.
class ClockProofTest {
  private static final Clock HELD = Clock.systemUTC();
  private static final long DAY = Duration.ofDays(1).toMillis();

  static Stream<Named<Jobs.Value>> clockReaders() {
    return Stream.of(
        Named.of("LocalDate", run -> LocalDate.now(ZoneOffset.UTC)),
        Named.of("Date", run -> new Date().getTime() / DAY),
        Named.of("millis", run -> System.currentTimeMillis() / DAY),
        Named.of("Calendar", run -> Calendar.getInstance().get(Calendar.YEAR)),
        Named.of("a clock in a constant", run -> HELD.millis() / DAY),
        Named.of(
            "a method reference",
            run -> Stream.generate(System::currentTimeMillis).findFirst().orElseThrow() / DAY),
        Named.of("a cut-off", run -> Instant.now().isAfter(Instant.parse("2020-01-01T00:00:00Z"))),
        Named.of(
            "a new thread",
            run ->
                CompletableFuture.supplyAsync(
                        () -> Year.now(HELD), task -> new Thread(task).start())
                    .get()));
  }

  @ParameterizedTest
  @MethodSource("clockReaders")
  void outputThatFollowsTheClockIsFound(Jobs.Value value, PipelineKit kit) {
    assertFails(
        Jobs.writing(kit, value)::proveIgnoresClock,
        "It is not true that orders ignores the wall clock and default zone: with the clock 27 years",
        "the output gold.orders day=2026-07-03 changed:",
        "It was read at ClockProofTest.java:",
        "run.context().date()");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theShiftFollowsTasksIntoOlderPoolsAndLeavesWithThem(boolean forkJoin, PipelineKit kit)
      throws Exception {
    ExecutorService pool = forkJoin ? new ForkJoinPool(1) : Executors.newFixedThreadPool(1);
    try {
      Instant before = pool.submit(() -> Instant.now()).get();
      TestJob job =
          Jobs.writing(kit, run -> CompletableFuture.supplyAsync(() -> Year.now(HELD), pool).get());

      assertFails(job::proveIgnoresClock, "with the clock 27 years ahead");
      assertThat(pool.submit(() -> Instant.now()).get()).isBefore(before.plus(Duration.ofDays(1)));
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void theDefaultZoneIsFound(PipelineKit kit) {
    ZoneId zone = ZoneId.systemDefault();
    TestJob job =
        Jobs.writing(
            kit,
            run -> LocalDate.ofInstant(run.context().interval().start(), ZoneId.systemDefault()));

    assertFails(
        job::proveIgnoresClock, "with the default zone Pacific/", "Use run.context().timezone()");
    assertFails(
        Jobs.writing(kit, run -> new Date(0))::proveIgnoresClock, "with the default zone Pacific/");
    assertThat(ZoneId.systemDefault()).isEqualTo(zone);
  }

  @Test
  void anEffectNamedByTheClockIsFound(PipelineKit kit) {
    TestJob job = Jobs.doing(kit, run -> CRM.in(run).effect("mail-" + Year.now(HELD), () -> {}));

    assertFails(job::proveIgnoresClock, "the effects changed:", "{name=mail-");
  }

  @Test
  void timingAndLoggingPassAndOtherThreadsKeepTheRealTime(PipelineKit kit) throws Exception {
    BlockingQueue<CompletableFuture<Instant>> questions = new LinkedBlockingQueue<>();
    Thread bystander =
        new Thread(
            () -> {
              try {
                while (true) {
                  questions.take().complete(Instant.now());
                }
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    bystander.start();
    Instant start = Instant.now();
    List<Instant> seenByBystander = new ArrayList<>();
    try {
      Jobs.writing(
              kit,
              run -> {
                long began = System.currentTimeMillis();
                CompletableFuture<Instant> answer = new CompletableFuture<>();
                questions.add(answer);
                seenByBystander.add(answer.get());
                LoggerFactory.getLogger("job")
                    .info("{} ms, at {}", System.currentTimeMillis() - began, ZonedDateTime.now());
                return run.context().date();
              })
          .proveIgnoresClock();
    } finally {
      bystander.interrupt();
    }

    assertThat(seenByBystander)
        .hasSize(14)
        .allMatch(time -> Duration.between(start, time).abs().toDays() == 0);
  }

  @Test
  void randomnessIsNotBlamedOnTheClock(PipelineKit kit) {
    assertFails(
        Jobs.writing(kit, run -> UUID.randomUUID())::proveIgnoresClock,
        "Cannot prove",
        "differ for another reason");
    assertFails(
        Jobs.writing(kit, run -> Year.now(HELD) + "" + UUID.randomUUID())::proveIgnoresClock,
        "Runs also differ under the real clock");
    assertFails(
        Jobs.of(kit, run -> Jobs.write(run, "a.csv", ""))::proveIgnoresClock, "it wrote no row");
  }

  static Stream<Named<Jobs.Value>> rareDays() {
    return Stream.of(
        Named.of(
            "today", run -> LocalDate.now(run.context().timezone()).equals(run.context().date())),
        Named.of(
            "yesterday",
            run ->
                LocalDate.now(run.context().timezone()).minusDays(1).equals(run.context().date())),
        Named.of("Sunday", run -> LocalDate.now(HELD).getDayOfWeek() == DayOfWeek.SUNDAY),
        Named.of("the first", run -> LocalDate.now(HELD).getDayOfMonth() == 1));
  }

  @ParameterizedTest
  @MethodSource("rareDays")
  void aBranchThatFewDaysTakeIsFound(Jobs.Value value, PipelineKit kit) {
    assertFails(
        Jobs.writing(kit, value)::proveIgnoresClock,
        "with the clock ",
        "It was read at ClockProofTest.java:");
  }

  @Test
  void anEmptyMarkerNamedByTheClockIsFound(PipelineKit kit) {
    TestJob job = Jobs.doing(kit, run -> kit.file("done-" + Year.now(HELD), ""));

    assertFails(job::proveIgnoresClock, "the file done-", "missing {rows=none}");
  }
}
