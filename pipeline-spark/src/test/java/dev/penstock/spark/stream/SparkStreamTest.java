package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class SparkStreamTest extends OnSparkStream {
  /** S12, and then S4. */
  @Test
  void aRepeatedBatchIsNotPublishedAndABlockedOneAppearsOnceAfterItsApproval() throws Exception {
    send(1, 2, -3);
    sendTo(0, "{\"id\": \"secret\"}");
    StoreTrap trap = new StoreTrap(StoreTrap.Stage.CONFIRMED);
    awaitFrozen(launch(trap), trap);

    sendTo(0, json(4, NOON, null), json(5, NOON, null));
    RunResult blocked = end(launch(), ExitCode.BLOCKED);
    assertThat(blocked.summary()).contains("note_null");
    assertThat(ids(published())).containsExactly(1L, 2L);
    assertThat(folder.resolve("out/_penstock").toFile().list())
        .noneMatch(it -> it.endsWith(".rows"));

    approve(status().approvalId().orElseThrow());
    runUntil(6);
    assertThat(ids(published())).containsExactly(1L, 2L, 4L, 5L);
    assertThat(status().watermark()).contains(NOON);
    assertThat(letters())
        .extracting(ConsumerRecord::value)
        .containsExactlyInAnyOrder(
            "{\"id\": \"secret\"}",
            "{\"id\":-3,\"at\":\"2026-07-03T12:00:00.000000Z\",\"note\":\"fine\"}");
    assertThat(letters().stream().map(OnSparkStream::headers).collect(Collectors.joining()))
        .contains("the field id does not fit the type long", "id_minimum")
        .doesNotContain("secret");
  }
}
