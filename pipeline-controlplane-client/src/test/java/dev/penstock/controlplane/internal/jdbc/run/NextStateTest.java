package dev.penstock.controlplane.internal.jdbc.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NextStateTest {
  private static final StoredFailure OUTAGE = StoredFailure.of(FailureClass.TRANSIENT, "Down.");

  @Test
  void thePauseBeforeARetryDoublesUpToALimit() {
    assertThat(IntStream.of(1, 2, 3, 7, 8, 50).mapToObj(NextStateTest::pauseAfter))
        .containsExactly(5L, 10L, 20L, 320L, 320L, 320L);
  }

  @Test
  void aLostAttemptIsRetriedAtOnce() {
    assertThat(NextState.afterFailure(2, 3, Attempt.Outcome.LOST, OUTAGE))
        .isEqualTo(NextState.ready(Optional.of(OUTAGE), Duration.ZERO));
  }

  @Test
  void theLastAttemptFailsTheRunForGood() {
    NextState next = NextState.afterFailure(3, 3, Attempt.Outcome.FAILED, OUTAGE);

    assertThat(next.status()).isEqualTo(RunStatus.FAILED);
    assertThat(next.dueIn()).isEmpty();
    assertThat(next.fault())
        .contains(
            new StoredFailure(
                FailureClass.TRANSIENT, "Down. That was the last of 3 attempts.", false));
  }

  @Test
  void badDataIsNotRetried() {
    StoredFailure bad = StoredFailure.of(FailureClass.BAD_DATA, "Bad.");
    NextState next = NextState.afterFailure(1, 3, Attempt.Outcome.FAILED, bad);

    assertThat(next.status()).isEqualTo(RunStatus.FAILED);
    assertThat(next.fault()).contains(bad);
    assertThat(next.dueIn()).isEmpty();
  }

  private static long pauseAfter(int attempt) {
    return NextState.afterFailure(attempt, 100, Attempt.Outcome.FAILED, OUTAGE)
        .dueIn()
        .orElseThrow()
        .toSeconds();
  }
}
