package dev.penstock.runtime.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionTimelineTest {
  @ParameterizedTest
  @CsvSource({
    "DAY, Asia/Singapore, 2026-07-03, 2026-07-02T16:00:00Z, PT24H",
    "DAY, America/New_York, 2024-03-10, 2024-03-10T05:00:00Z, PT23H",
    "DAY, America/New_York, 2024-11-03, 2024-11-03T04:00:00Z, PT25H",
    "DAY, America/Sao_Paulo, 2018-11-04, 2018-11-04T03:00:00Z, PT23H",
    "WEEK, UTC, 2026-07-05, 2026-06-29T00:00:00Z, P7D",
    "MONTH, UTC, 2024-02-10, 2024-02-01T00:00:00Z, P29D"
  })
  void aDateIsCutInThePipelinesZoneAndNotTheJvms(
      Grain grain, ZoneId zone, LocalDate date, Instant start, Duration length) {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Kiritimati"));
    try {
      assertThat(new PartitionTimeline(grain, zone).covering(date))
          .isEqualTo(new Interval(start, start.plus(length)));
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aDayOnWhichClocksGoBackHas25Hours() {
    assertThat(hours("America/Los_Angeles", "2023-11-05"))
        .hasSize(25)
        .doesNotHaveDuplicates()
        .startsWith("2023-11-05T07Z")
        .endsWith("2023-11-06T07Z");
  }

  @Test
  void anHourIsNamedByItsStartInUtc() {
    assertThat(hours("Asia/Kolkata", "2026-07-03")).startsWith("2026-07-02T1830Z");
    assertThat(hours("Australia/Lord_Howe", "2024-04-07"))
        .containsSequence("2024-04-06T14Z", "2024-04-06T1530Z");
    assertThat(hours("Pacific/Chatham", "2024-09-29"))
        .hasSize(23)
        .allMatch(name -> name.endsWith("15Z"));
  }

  @Test
  void refusesADayThatNeverWas() {
    assertThatThrownBy(() -> hours("Pacific/Apia", "2011-12-30"))
        .hasMessage("Cannot use the date 2011-12-30: clocks in Pacific/Apia skipped that day.");
  }

  @Test
  void aWindowCountsBackFromTheEndOfTheInterval() {
    PartitionTimeline days = new PartitionTimeline(Grain.DAY, ZoneOffset.UTC);

    assertThat(days.partitions("d", days.covering(LocalDate.of(2024, 3, 1)), 3))
        .map(Partition::value)
        .containsExactly("2024-02-28", "2024-02-29", "2024-03-01");
  }

  @Test
  void aPartitionOfAnotherGrainHasNoInterval() {
    assertThat(
            new PartitionTimeline(Grain.WEEK, ZoneOffset.UTC)
                .interval(Partition.parse("d=2026-07-03")))
        .isEmpty();
    assertThat(
            new PartitionTimeline(Grain.DAY, ZoneOffset.UTC)
                .interval(Partition.parse("d=2026-07-03T00Z")))
        .isEmpty();
    assertThat(
            new PartitionTimeline(Grain.HOUR, ZoneOffset.UTC)
                .interval(Partition.parse("d=2026-07-03T1630Z")))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Pacific/Chatham",
        "Australia/Lord_Howe",
        "America/St_Johns",
        "Pacific/Apia",
        "Pacific/Kiritimati",
        "Asia/Kathmandu",
        "Asia/Pyongyang",
        "America/Havana",
        "America/Sao_Paulo",
        "Africa/Monrovia",
        "Antarctica/Troll"
      })
  void partitionsTileTimeAroundEveryChangeOfClocks(ZoneId zone) {
    Random random = new Random(20260703);
    ZoneOffsetTransition jump = zone.getRules().nextTransition(Instant.EPOCH);
    while (jump != null && jump.getDateTimeAfter().getYear() < 2027) {
      for (Grain grain : Grain.values()) {
        Interval around =
            new Interval(
                jump.getInstant().minusSeconds(1 + random.nextInt(10_000)),
                jump.getInstant().plusSeconds(1 + random.nextInt(10_000)));
        assertTiles(new PartitionTimeline(grain, zone), around, random);
      }
      PartitionTimeline hours = new PartitionTimeline(Grain.HOUR, zone);
      Interval day = hours.covering(jump.getDateTimeAfter().toLocalDate());
      assertThat(new Interval(hours.floor(day.start()), hours.floor(day.end()))).isEqualTo(day);
      jump = zone.getRules().nextTransition(jump.getInstant());
    }
  }

  private static void assertTiles(PartitionTimeline timeline, Interval interval, Random random) {
    List<Partition> partitions = timeline.partitions("p", interval, 0);
    assertThat(partitions.stream().map(Partition::value).toList())
        .doesNotHaveDuplicates()
        .isSorted();
    Instant edge = timeline.floor(interval.start());
    assertThat(edge).isBeforeOrEqualTo(interval.start());
    for (Partition partition : partitions) {
      Interval tile = timeline.interval(partition).orElseThrow();
      long seconds = Duration.between(tile.start(), tile.end()).toSeconds();
      assertThat(tile.start()).as("%s of %s", partition, timeline).isEqualTo(edge);
      assertThat(timeline.floor(edge.plusSeconds(random.nextLong(seconds)))).isEqualTo(edge);
      edge = tile.end();
    }
    assertThat(edge).isAfterOrEqualTo(interval.end());
  }

  private static List<String> hours(String zone, String day) {
    PartitionTimeline timeline = new PartitionTimeline(Grain.HOUR, ZoneId.of(zone));
    return timeline.partitions("hour", timeline.covering(LocalDate.parse(day)), 0).stream()
        .map(Partition::value)
        .toList();
  }
}
