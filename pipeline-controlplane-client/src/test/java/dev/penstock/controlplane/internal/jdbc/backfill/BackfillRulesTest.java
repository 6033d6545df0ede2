package dev.penstock.controlplane.internal.jdbc.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.store.Backfill.Standing;
import dev.penstock.runtime.store.Backfill.Status;
import dev.penstock.runtime.store.BackfillRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackfillRulesTest {
  private static final DefaultBackfillRequest REQUEST =
      (DefaultBackfillRequest)
          BackfillRequest.builder(
                  Definition.builder("orders", "sales").build(),
                  LocalDate.of(2026, 7, 1),
                  LocalDate.of(2026, 7, 3))
              .build();

  @Test
  void inputsAreLookedUpInRangesThatEndAtAGapOrAfterTwelveIntervals() {
    List<Interval> intervals =
        IntStream.rangeClosed(1, 17)
            .filter(day -> day != 15)
            .mapToObj(day -> days(day, day))
            .toList();

    assertThat(BackfillRules.inputLookups(intervals))
        .containsExactly(
            days(1, 1), days(1, 12), days(13, 13), days(13, 14), days(16, 16), days(16, 17));
    assertThat(BackfillRules.inputLookups(List.of())).isEmpty();
  }

  @Test
  void theLastIntervalMustHaveEnded() {
    Instant end = days(3, 3).end();
    BackfillRules.requireEnded(REQUEST, REQUEST.intervals(), end);

    assertThatThrownBy(
            () -> BackfillRules.requireEnded(REQUEST, REQUEST.intervals(), end.minusNanos(1)))
        .hasMessageContaining("the interval from 2026-07-03T00:00:00Z has not ended")
        .hasMessageEndingWith("end it on 2026-07-02 at the latest.");
  }

  @Test
  void anOpenBackfillIsCompleteWhenNoIntervalIsLeftToRun() {
    assertThat(describe(Status.OPEN, Map.of(Standing.PUBLISHED, 2, Standing.FAILED, 1)).status())
        .isEqualTo(Status.COMPLETE);
    assertThat(describe(Status.OPEN, Map.of(Standing.PUBLISHED, 2, Standing.WAITING, 1)).status())
        .isEqualTo(Status.OPEN);
  }

  @Test
  void thePendingIntervalsOfAStoppedBackfillCountAsCancelled() {
    StoredBackfill stopped =
        describe(Status.CANCELLED, Map.of(Standing.PENDING, 2, Standing.CANCELLED, 1));

    assertThat(stopped.status()).isEqualTo(Status.CANCELLED);
    assertThat(stopped.count(Standing.CANCELLED)).isEqualTo(3);
    assertThat(stopped.count(Standing.PENDING)).isZero();
  }

  private static StoredBackfill describe(Status state, Map<Standing, Integer> counts) {
    return new BackfillRow(
            "b",
            "orders",
            REQUEST.terms(),
            "",
            "",
            state,
            0,
            List.of(),
            Optional.empty(),
            "operator",
            Instant.EPOCH)
        .describe(counts, List.of());
  }

  private static Interval days(int first, int last) {
    Instant july = Instant.parse("2026-07-01T00:00:00Z");
    return new Interval(july.plus(Duration.ofDays(first - 1)), july.plus(Duration.ofDays(last)));
  }
}
