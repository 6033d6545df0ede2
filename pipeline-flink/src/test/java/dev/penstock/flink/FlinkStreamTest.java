package dev.penstock.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.ExitCode;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FlinkStreamTest extends FlinkTestBase {
  @Test
  void s4S5ABlockedStepStaysHiddenAndAnApprovalForgivesNoMoreThanItsApproverSaw() {
    topics(2);
    send(0, order(1, 1, NOON));
    send(1, "not JSON");
    send(1, order(2, -1, NOON));
    Launch first = start();
    awaitRead(3);
    inOneStep(order(3, 7, NOON), order(4, 7, NOON));

    assertEnd(first, ExitCode.BLOCKED, "few_sevens");
    assertThat(written()).containsExactly(1);
    assertThat(letters())
        .extracting(DeadLetterRecord::asset)
        .containsExactlyInAnyOrder("raw", "orders");

    approve(status().approvalId().orElseThrow());
    inOneStep(order(5, 7, NOON), order(6, 7, NOON));
    assertEnd(start(), ExitCode.BLOCKED, "few_sevens");
    assertThat(written()).doesNotContain(5, 6);

    approve(status().approvalId().orElseThrow());
    Launch last = start();
    awaitRead(7);
    awaitStatus(status -> status.watermark().equals(Optional.of(NOON.minusSeconds(10))));
    stop(last);

    assertThat(written()).containsExactly(1, 3, 4, 5, 6);
    assertThat(letters()).hasSize(2);
    assertThat(status().totals().letters()).isEqualTo(2);
    assertThat(status().savepoint())
        .hasValueSatisfying(path -> assertThat(Path.of(URI.create(path))).isDirectory());
  }
}
