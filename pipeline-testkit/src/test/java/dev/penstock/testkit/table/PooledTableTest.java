package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.TestThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PooledTableTest extends TableTestBase {
  PooledTableTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aLoadThatOutlastsTheLeaseKeepsItsPlace() {
    fixture.setTime(NOON);
    store.policies().apply("pools: {warehouse: 1}", "the warehouse's limit");
    Definition.Builder load =
        pipeline("orders")
            .pool("warehouse")
            .lease(Duration.ofSeconds(1))
            .output(warehouse.output(ASSET).append());
    Definition.Builder other = pipeline("stock").pool("warehouse");
    AtomicInteger beats = new AtomicInteger();
    List<ExitCode> meanwhile = new ArrayList<>();
    FaultyNetwork.CommandFate slow =
        (command, arguments, send) -> {
          if (command.equals("confirm")) {
            fixture.setTime(NOON.plus(Duration.ofMinutes(10)));
            int before = beats.get();
            TestThreads.await("a heartbeat has been sent since", () -> beats.get() > before + 1);
            meanwhile.add(run(other, 1, any -> {}).exitCode());
          }
          Object reply = send.send();
          beats.addAndGet(command.equals("renew") ? 1 : 0);
          return reply;
        };

    assertExit(
        runtime(FaultyNetwork.to(store, slow))
            .build()
            .execute(request(load, 3).build(), inserts("1,a")),
        ExitCode.OK);

    assertThat(meanwhile).containsExactly(ExitCode.WAITING);
    assertExit(run(other, 1, any -> {}), ExitCode.OK);
  }
}
