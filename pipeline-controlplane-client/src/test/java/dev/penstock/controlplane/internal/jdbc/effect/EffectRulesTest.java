package dev.penstock.controlplane.internal.jdbc.effect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.protocol.EffectLedger.EffectStart;
import dev.penstock.runtime.store.Effect.State;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EffectRulesTest {
  @Test
  void aJobStartsOnlyAnEffectThatIsKnownNotToHaveLanded() {
    assertThat(EffectRules.start(State.NOT_LANDED)).isEqualTo(EffectStart.GO);
    assertThat(EffectRules.start(State.LANDED)).isEqualTo(EffectStart.LANDED);
    assertThat(EffectRules.start(State.RUNNING)).isEqualTo(EffectStart.UNKNOWN);
    assertThat(EffectRules.start(State.UNKNOWN)).isEqualTo(EffectStart.UNKNOWN);
  }

  @Test
  void anIdempotentDeliveryIsRepeatedOnlyIfItsOutcomeIsUnknown() {
    assertThat(EffectRules.startDelivery(State.UNKNOWN, true)).isEqualTo(EffectStart.GO);
    assertThat(EffectRules.startDelivery(State.UNKNOWN, false)).isEqualTo(EffectStart.UNKNOWN);
    assertThat(EffectRules.startDelivery(State.RUNNING, true)).isEqualTo(EffectStart.REFUSED);
    assertThat(EffectRules.startDelivery(State.LANDED, true)).isEqualTo(EffectStart.LANDED);
  }

  @Test
  void aLateReportNeverMakesAnOutcomeLessCertain() {
    assertThat(recordable(State.LANDED)).isEmpty();
    assertThat(recordable(State.NOT_LANDED)).containsExactly(State.LANDED);
    assertThat(recordable(State.RUNNING))
        .containsExactlyInAnyOrder(State.LANDED, State.NOT_LANDED, State.UNKNOWN);
  }

  private static List<State> recordable(State known) {
    return Stream.of(State.values()).filter(next -> EffectRules.mayRecord(known, next)).toList();
  }
}
