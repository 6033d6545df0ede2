package dev.penstock.controlplane.internal.jdbc.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScheduleRulesTest {
  private static final Instant NOW = Instant.parse("2026-07-03T04:00:00Z");

  @Test
  void aNewScheduleCountsFromNow() {
    assertThat(ScheduleRules.nextFiring(Optional.empty(), Optional.empty(), daily(2), NOW))
        .contains(Instant.parse("2026-07-04T02:00:00Z"));
  }

  @Test
  void anUnchangedScheduleKeepsAnOverdueFiring() {
    assertThat(change(daily(2), "2026-07-01T02:00:00Z", daily(2)))
        .contains(Instant.parse("2026-07-01T02:00:00Z"));
  }

  @Test
  void anEarlierHourStillRunsTheDayThatTheOldScheduleOwed() {
    assertThat(change(daily(6), "2026-07-03T06:00:00Z", daily(2)))
        .contains(Instant.parse("2026-07-03T02:00:00Z"));
    assertThat(change(daily(3), "2026-07-04T03:00:00Z", daily(2)))
        .contains(Instant.parse("2026-07-04T02:00:00Z"));
  }

  @Test
  void aScheduleThatIsRemovedNeverFires() {
    PipelineSpec unscheduled =
        ((LoadedDefinition) Definition.builder("orders", "sales").build()).spec();
    assertThat(change(daily(2), "2026-07-04T02:00:00Z", unscheduled)).isEmpty();
  }

  private static Optional<Instant> change(PipelineSpec before, String pending, PipelineSpec next) {
    return ScheduleRules.nextFiring(
        Optional.of(before), Optional.of(Instant.parse(pending)), next, NOW);
  }

  private static PipelineSpec daily(int hour) {
    return ((LoadedDefinition)
            Definition.builder("orders", "sales").cron("0 " + hour + " * * *").build())
        .spec();
  }
}
