package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.events.OutboxDrain;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class SlowBackendTest extends WithBackend {
  @Test
  void anEventStaysWithItsSenderForAsLongAsTheBackendTakes() throws Exception {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.putAll(
        Map.of(
            "OPENLINEAGE_DISABLED", "true", "OPENLINEAGE__TRANSPORT__TIMEOUT_IN_MILLIS", "120000"));
    run(orders(), writes("1,a\n"));
    CompletableFuture<Integer> status = new CompletableFuture<>();
    CountDownLatch arrived = new CountDownLatch(1);
    backend.answer(
        body -> {
          arrived.countDown();
          return status.join();
        });
    CompletableFuture<OutboxDrain> slow =
        CompletableFuture.supplyAsync(this::flush, task -> new Thread(task).start());
    arrived.await();

    ahead.set(Duration.ofHours(1));
    await("the hold is renewed", this::isHeldAnHourOn);
    OutboxDrain rival = flush();
    status.complete(200);

    assertThat(rival.delivered()).isZero();
    assertThat(slow.join().delivered()).isEqualTo(2);
    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
  }

  private boolean isHeldAnHourOn() {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db"));
        ResultSet row =
            connection
                .createStatement()
                .executeQuery("SELECT max(held_until) FROM pipeline_outbox")) {
      return row.getLong(1) / 1_000_000 > Instant.now().plusSeconds(3_000).getEpochSecond();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
