package dev.penstock.runtime.internal.model.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Interval;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EventSpansTest {
  @Test
  void aLateRowDoesNotCoverTheTimeUpToTheOthers() {
    EventSpans spans = of(List.of(-1L, 600_000_000L, 600_060_000L));

    assertThat(spans.spans())
        .containsExactly(
            new EventSpans.MinuteSpan(-1, -1), new EventSpans.MinuteSpan(10_000, 10_001));
    assertThat(spans.overlaps(new Interval(Instant.EPOCH, Instant.ofEpochMilli(600_000_000L))))
        .isFalse();
  }

  @Test
  void scatteredTimesTakeBoundedRoomAndNoneIsLost() {
    Random random = new Random(1);
    for (int count : List.of(1, 199, 201, 5_000, 50_000)) {
      List<Long> times = random.longs(count, 0, 3_000_000_000_000L).boxed().toList();
      EventSpans spans = of(times);

      assertThat(spans.spans()).hasSizeLessThanOrEqualTo(EventSpans.MAX_SPANS);
      assertThat(times.subList(0, Math.min(count, 500)))
          .allMatch(
              time ->
                  spans.overlaps(
                      new Interval(Instant.ofEpochMilli(time), Instant.ofEpochMilli(time + 1))));
    }
  }

  private static EventSpans of(List<Long> times) {
    EventSpans.SpanCollector collector = new EventSpans.SpanCollector();
    times.forEach(collector::add);
    return collector.spans();
  }
}
