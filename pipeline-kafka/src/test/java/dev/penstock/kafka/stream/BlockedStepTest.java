package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlockedStepTest extends BrokerTestBase {
  @Test
  void s4ABlockedStepHoldsUpNoReaderAndAppearsOnceAfterItsApproval() {
    topics(1);
    Launch first = start();
    send(1);
    awaitRead(1);
    send(0, order(2, 5_000, NOON));

    assertThat(first.ended().exitCode().value()).isEqualTo(3);
    assertThat(written()).containsExactly(1);

    // This one arrives after the block, so the approver has not seen it.
    send(0, order(3, 7_000, NOON));
    approve(status().approvalId().orElseThrow());
    assertThat(start().ended().exitCode().value()).isEqualTo(3);
    assertThat(written()).containsExactly(1, 2);

    approve(status().approvalId().orElseThrow());
    send(4);
    Launch last = start();
    awaitRead(4);
    stop(last);
    assertThat(written()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aRowThatTheJobChangesAfterWritingItIsScreenedAsItWasWritten() {
    topics(1);
    send(0, order(1, -1, NOON));
    send(2);
    Map<String, Object> reused = new HashMap<>();
    Launch job =
        start(
            definition(),
            stream ->
                stream.each(
                    "raw",
                    Order.class,
                    (order, to) -> {
                      reused.putAll(
                          Map.of(
                              "orderId",
                              order.orderId(),
                              "amount",
                              order.amount(),
                              "placedAt",
                              order.placedAt()));
                      to.write("orders", reused);
                    }));
    awaitRead(2);
    stop(job);

    assertThat(written()).containsExactly(2);
    assertThat(new String(records(out).get(0).value(), UTF_8))
        .contains("\"order_id\":2", "\"placed_at\":\"2024-03-01T12:00:00Z\"");
    assertThat(Instant.ofEpochMilli(records(out).get(0).timestamp())).isAfter(NOON);
  }
}
