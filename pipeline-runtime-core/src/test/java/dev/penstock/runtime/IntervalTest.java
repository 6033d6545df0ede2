package dev.penstock.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalTest {
  private static final Instant MIDNIGHT = Instant.parse("2026-07-02T16:00:00Z");

  private final RunRequest.Builder request =
      RunRequest.builder(Definition.loadResource("definitions/orders.yaml"));

  @Test
  void holdsItsStartAndNotItsEnd() {
    Interval interval = new Interval(MIDNIGHT, MIDNIGHT.plusSeconds(1));

    assertThat(interval.contains(MIDNIGHT)).isTrue();
    assertThat(interval.contains(interval.end())).isFalse();
    assertThatThrownBy(() -> new Interval(MIDNIGHT, MIDNIGHT))
        .hasMessageContaining("it is empty. Its end is exclusive");
  }

  @Test
  void aPartitionedOutputNeedsAnInterval() {
    assertThatThrownBy(request::build)
        .hasMessageStartingWith(
            "Cannot run orders: gold.orders is partitioned into days in Asia/Singapore, and no interval was given.");
  }

  @Test
  void aPartitionedOutputNeedsWholePartitions() {
    assertThatThrownBy(request.interval(new Interval(MIDNIGHT, MIDNIGHT.plusSeconds(3_600)))::build)
        .hasMessageContaining("2026-07-02T17:00:00Z falls inside one");
  }

  @Test
  void aRunCoversAtMost10000Partitions() {
    assertThatThrownBy(
            request.interval(new Interval(MIDNIGHT, MIDNIGHT.plus(Duration.ofDays(10_001))))::build)
        .hasMessageContaining("more than 10000 partitions");
  }

  @ParameterizedTest
  @ValueSource(strings = {"day=2026-07-03", "hour=2026-07-03T16Z", "h_1=2026-07-03T1630Z"})
  void aPartitionReadsBackAsWritten(String text) {
    assertThat(Partition.parse(text)).hasToString(text);
    assertThat(Partition.parse(text).date()).isEqualTo(LocalDate.of(2026, 7, 3));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-07-03",
        "day=2026-02-30",
        "h=2026-07-03T24Z",
        "h=2026-07-03T1600Z",
        "../d=2026-07-03"
      })
  void refusesAnyOtherPartition(String text) {
    assertThatThrownBy(() -> Partition.parse(text))
        .hasMessageStartingWith("Cannot read the partition '" + text + "'. Write a day as");
  }
}
