package dev.penstock.controlplane.internal.jdbc.publication;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlotOutcomeTest {
  @Test
  void olderOutputIsSupersededWhateverItsSink() {
    assertThat(SlotOutcome.of(true, true, false, false)).isEqualTo(SlotOutcome.SUPERSEDE);
    assertThat(SlotOutcome.of(true, true, false, true)).isEqualTo(SlotOutcome.SUPERSEDE);
  }

  @Test
  void newerOutputIsPublishedOrWaitsForASinkThatWritesInPlace() {
    assertThat(SlotOutcome.of(true, false, false, false)).isEqualTo(SlotOutcome.PUBLISH);
    assertThat(SlotOutcome.of(true, false, false, true)).isEqualTo(SlotOutcome.AWAIT_SINK);
  }

  @Test
  void anIncrementIsAppliedEvenIfTheTableHasNewerRows() {
    assertThat(SlotOutcome.of(true, true, true, true)).isEqualTo(SlotOutcome.AWAIT_SINK);
  }

  @Test
  void whatAJobWroteByItselfIsRecordedEvenIfItIsOlder() {
    assertThat(SlotOutcome.of(false, true, false, false)).isEqualTo(SlotOutcome.PUBLISH);
  }
}
