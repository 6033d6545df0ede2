package dev.penstock.runtime.definition;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      30 2 * * *     | Europe/Zurich       | 2022-03-26T00:00:00Z | 2022-03-26T01:30:00Z 2022-03-27T01:00:00Z 2022-03-28T00:30:00Z
      0 1 * * *      | America/New_York    | 2024-11-02T00:00:00Z | 2024-11-02T05:00:00Z 2024-11-03T05:00:00Z 2024-11-04T06:00:00Z
      30 * * * *     | America/New_York    | 2024-11-03T05:00:00Z | 2024-11-03T05:30:00Z 2024-11-03T06:30:00Z 2024-11-03T07:30:00Z
      0 0-23 * * *   | Europe/Zurich       | 2027-10-30T23:30:00Z | 2027-10-31T00:00:00Z 2027-10-31T01:00:00Z 2027-10-31T02:00:00Z
      30 23 * * *    | America/Nuuk        | 2027-03-26T12:00:00Z | 2027-03-27T01:30:00Z 2027-03-28T00:59:00Z 2027-03-29T00:30:00Z
      0 0 29 2 *     | UTC                 | 2096-02-29T00:00:00Z | 2104-02-29T00:00:00Z
      0 9 * * mon-fri | UTC                | 2026-07-03T09:00:00Z | 2026-07-06T09:00:00Z 2026-07-07T09:00:00Z
      0 9 * * FRI-MON | UTC                | 2026-07-02T00:00:00Z | 2026-07-03T09:00:00Z 2026-07-04T09:00:00Z 2026-07-05T09:00:00Z 2026-07-06T09:00:00Z 2026-07-10T09:00:00Z
      0 9 * * sat-sun | UTC                | 2026-07-02T00:00:00Z | 2026-07-04T09:00:00Z 2026-07-05T09:00:00Z 2026-07-11T09:00:00Z
      0 9 * * SUN-MON | UTC                | 2026-07-02T00:00:00Z | 2026-07-05T09:00:00Z 2026-07-06T09:00:00Z 2026-07-12T09:00:00Z
      0 9 * * 7-1,3  | UTC                 | 2026-07-02T00:00:00Z | 2026-07-05T09:00:00Z 2026-07-06T09:00:00Z 2026-07-08T09:00:00Z
      0 0 1 DEC-JAN * | UTC                | 2026-07-02T00:00:00Z | 2026-12-01T00:00:00Z 2027-01-01T00:00:00Z 2027-12-01T00:00:00Z
      0 0 30-1 * *   | UTC                 | 2026-06-02T00:00:00Z | 2026-06-30T00:00:00Z 2026-07-01T00:00:00Z 2026-07-30T00:00:00Z 2026-07-31T00:00:00Z
      0 21-3/3 * * * | UTC                 | 2026-07-02T12:00:00Z | 2026-07-02T21:00:00Z 2026-07-03T00:00:00Z 2026-07-03T03:00:00Z 2026-07-03T21:00:00Z
      59-0 5 * * *   | UTC                 | 2026-07-02T00:00:00Z | 2026-07-02T05:00:00Z 2026-07-02T05:59:00Z 2026-07-03T05:00:00Z
      0 0 * * 7      | UTC                 | 2026-07-03T00:00:00Z | 2026-07-05T00:00:00Z
      0 0 31 * *     | UTC                 | 2026-01-31T00:00:00Z | 2026-03-31T00:00:00Z 2026-05-31T00:00:00Z
      0 6 L * *      | UTC                 | 2027-12-31T06:00:00Z | 2028-01-31T06:00:00Z 2028-02-29T06:00:00Z 2028-03-31T06:00:00Z 2028-04-30T06:00:00Z
      0 6 l feb,JUL * | Asia/Singapore     | 2026-01-01T00:00:00Z | 2026-02-27T22:00:00Z 2026-07-30T22:00:00Z 2027-02-27T22:00:00Z
      0 0 15,L * *   | UTC                 | 2026-01-20T00:00:00Z | 2026-01-31T00:00:00Z 2026-02-15T00:00:00Z 2026-02-28T00:00:00Z 2026-03-15T00:00:00Z
      0 0 L,30 * *   | UTC                 | 2026-02-20T00:00:00Z | 2026-02-28T00:00:00Z 2026-03-30T00:00:00Z 2026-03-31T00:00:00Z 2026-04-30T00:00:00Z 2026-05-30T00:00:00Z
      @Monthly       | Asia/Singapore      | 2026-07-03T00:00:00Z | 2026-07-31T16:00:00Z
      """)
  void firesAt(String expression, String zone, Instant after, String times) {
    CronSchedule cron = CronSchedule.parse(expression, ZoneId.of(zone));
    List<Instant> expected = Stream.of(times.split(" ")).map(Instant::parse).toList();

    assertThat(Stream.iterate(cron.next(after), cron::next).limit(expected.size()))
        .containsExactlyElementsOf(expected);
    expected.forEach(time -> assertThat(cron.latest(time.plusSeconds(59))).isEqualTo(time));
  }

  /** The oracle walks the calendar, so a mistake of the library's shows. */
  @Test
  void agreesWithAPlainWalkOverRandomFields() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      boolean byWeekday = random.nextBoolean();
      List<Set<Integer>> values = new ArrayList<>();
      String expression =
          String.join(
              " ",
              field(random, 0, 59, true, values),
              field(random, 0, 23, true, values),
              field(random, 1, 31, !byWeekday, values),
              field(random, 1, 12, true, values),
              field(random, 0, 7, byWeekday, values));
      LocalDateTime start =
          LocalDateTime.of(2026, 1, 1, 0, 0).plusMinutes(random.nextInt(1_000_000));
      Optional<LocalDateTime> expected =
          start
              .toLocalDate()
              .datesUntil(start.toLocalDate().plusYears(5))
              .filter(
                  day ->
                      values.get(2).contains(day.getDayOfMonth())
                          && values.get(3).contains(day.getMonthValue()))
              .filter(
                  day ->
                      values.get(4).contains(day.getDayOfWeek().getValue())
                          || values.get(4).contains(day.getDayOfWeek().getValue() % 7))
              .flatMap(
                  day ->
                      values.get(1).stream()
                          .flatMap(
                              hour ->
                                  values.get(0).stream().map(minute -> day.atTime(hour, minute))))
              .filter(start::isBefore)
              .findFirst();
      if (expected.isPresent()) {
        assertThat(
                CronSchedule.parse(expression, ZoneOffset.UTC)
                    .next(start.toInstant(ZoneOffset.UTC)))
            .as("%s after %s", expression, start)
            .isEqualTo(expected.get().toInstant(ZoneOffset.UTC));
      }
    }
  }

  @Test
  void aRunCoversTheLastWholeGrainOrTheLastTick() throws IOException {
    Instant at = Instant.parse("2026-07-06T02:07:00Z");

    assertThat(covered("{expression: '0 2 * * 1', grain: week}", at))
        .isEqualTo("[2026-06-29T00:00:00Z, 2026-07-06T00:00:00Z)");
    assertThat(covered("{timezone: America/New_York}", at))
        .isEqualTo("[2026-07-04T04:00:00Z, 2026-07-05T04:00:00Z)");
    assertThat(covered("{expression: '*/15 * * * *', grain: tick}", at))
        .isEqualTo("[2026-07-06T01:45:00Z, 2026-07-06T02:00:00Z)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      {expression: '0 0 30 2 *'}                 | never fires
      {expression: '0 0 1 * 1'}                  | is ambiguous
      {expression: '0 0 2 * * *'}                | is not five cron fields
      {expression: '61 2 * * *'}                 | has '61' as its minute, which must be from 0 to 59
      {expression: '0-59/90 2 * * *'}            | has '0-59/90' as its minute
      {expression: '0 25-2 * * *'}               | has '25-2' as its hour
      {expression: '0 2 * * FRI-MON/0'}          | has 'FRI-MON/0' as its day of week
      {expression: '0 2 LW * *'}                 | has 'LW' as its day of month
      {expression: '0 2 15L * *'}                | has '15L' as its day of month
      {expression: '0 2 L-3 * *'}                | has 'L-3' as its day of month
      {expression: '0 2 25-L * *'}               | has '25-L' as its day of month
      {expression: '0 2 ? * MON'}                | has '?' as its day of month
      {expression: 'L 2 * * *'}                  | has 'L' as its minute
      {expression: '0 2 * * 5L'}                 | has '5L' as its day of week
      {expression: '0 2 * * 1#2'}                | has '1#2' as its day of week
      {expression: '0 2,14 * * *'}               | fires more than once in one day
      {expression: '0 0 1,5 * *', grain: week}   | fires more than once in one week
      {type: cron}                               | needs an 'expression'
      {grain: tick}                              | needs an 'expression'
      {type: asset}                              | needs an input
      {catch_up: latest}                         | 'catch_up' needs 'type: cron'
      {parameters: {a: b}}                       | are for a scheduler's runs
      {expression: '@daily', parameters: {password: x}} | looks like a credential
      """)
  void refuses(String schedule, String message) {
    assertThatThrownBy(() -> load(schedule)).hasMessageContainingAll("line 3", message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@weekly",
        "@monthly",
        "0 2 * * MON-FRI",
        "0 2 1-30 * *",
        "0 2 * 1-11 *",
        "0 6 L * *"
      })
  void aScheduleThatSkipsDaysIsDeployableOnlyWithAGrain(String expression) throws IOException {
    LoadedDefinition silent = definition("{expression: '%s'}".formatted(expression));

    assertThatThrownBy(() -> LoadedDefinition.requireDeployable(List.of(silent)))
        .hasMessageContainingAll(
            "Cannot deploy p: its schedule '" + expression,
            "does not fire every day",
            "schedule.grain");
    assertDeployable(definition("{expression: '%s', grain: day}".formatted(expression)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"@daily", "59 23 * * 0-6", "0 0 1-30,L * *", "0 2 */1 JAN-DEC *"})
  void aScheduleThatFiresEveryDayNeedsNoGrain(String expression) throws IOException {
    assertDeployable(definition("{expression: '%s'}".formatted(expression)));
  }

  private static void assertDeployable(LoadedDefinition definition) {
    assertThatCode(() -> LoadedDefinition.requireDeployable(List.of(definition)))
        .doesNotThrowAnyException();
  }

  @Test
  void aFiringOnTheLastDayCoversTheMonthBeforeOrTheTimeSinceTheLastFiring() throws IOException {
    Instant at = Instant.parse("2026-03-31T06:00:00Z");

    assertThat(covered("{expression: '0 6 L * *', grain: month}", at))
        .isEqualTo("[2026-02-01T00:00:00Z, 2026-03-01T00:00:00Z)");
    assertThat(covered("{expression: '0 6 L * *', grain: tick}", at))
        .isEqualTo("[2026-02-28T06:00:00Z, 2026-03-31T06:00:00Z)");
  }

  private String covered(String schedule, Instant at) throws IOException {
    PipelineSpec spec = load(schedule);
    return spec.schedule().covered(spec.timeline(), at).toString();
  }

  private PipelineSpec load(String schedule) throws IOException {
    return definition(schedule).spec();
  }

  private LoadedDefinition definition(String schedule) throws IOException {
    return DefinitionLoader.fromFile(
        Files.writeString(
            folder.resolve("p.yaml"), "pipeline: p\nowner: o\nschedule: " + schedule));
  }

  private static String field(
      Random random, int min, int max, boolean free, List<Set<Integer>> values) {
    int from = random.nextInt(min, max);
    int to = random.nextInt(from + 1, max + 1);
    int step = random.nextInt(2, 6);
    int form = free ? random.nextInt(6) : 0;
    IntStream all = IntStream.rangeClosed(min, max);
    values.add(
        all.filter(
                n ->
                    switch (form) {
                      case 0 -> true;
                      case 1 -> n == to;
                      case 2 -> n == from || n == to;
                      case 3 -> n >= from && n <= to;
                      case 4 -> (n - min) % step == 0;
                      default -> n >= from && n <= to && (n - from) % step == 0;
                    })
            .boxed()
            .collect(toCollection(TreeSet::new)));
    return List.of(
            "*",
            "" + to,
            from + "," + to,
            from + "-" + to,
            "*/" + step,
            from + "-" + to + "/" + step)
        .get(form);
  }
}
