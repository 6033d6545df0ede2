package dev.penstock.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.StreamJob;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RestartTest extends BrokerTestBase {
  @Test
  void s20ExpiredOffsetsFailByNameUntilAResetIsApproved() throws Exception {
    topics(1);
    send(1);
    runUntil(1);
    send(2, 3, 4);
    admin
        .deleteRecords(Map.of(new TopicPartition(in, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();

    assertThat(failure(definition(), copy))
        .contains(
            "offsets 1 to 2 of " + in + ", partition 0, expired before they were read",
            "pipeline streams reset " + name);

    reset(ResetTarget.of(ResetTarget.ResetKind.EARLIEST));
    runUntil(2);
    assertThat(written()).containsExactly(1, 4);
  }

  @Test
  void anUpgradeGoesOnFromTheHeadWithThePartitionsTimes() {
    topics(2);
    send(0, order(1, 1, NOON.plusSeconds(100)));
    send(1, order(2, 1, NOON));
    runUntil(2);
    String firstRun = status().runId();
    send(1, order(3, 1, NOON.plusSeconds(200)));

    Launch upgraded = start(definition("max_lag: 1h"), copy);
    awaitRead(3);
    stop(upgraded);

    assertThat(status().runId()).isNotEqualTo(firstRun);
    assertThat(status().watermark()).contains(NOON.plusSeconds(90));
    assertThat(written()).containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  @Tag("long")
  void startAndEachKindOfResetChooseThePosition() {
    topics(1);
    send(
        producer,
        new ProducerRecord<>(in, 0, System.currentTimeMillis() - 60_000, null, order(1, 1, NOON)));
    Instant between = Instant.now().minusSeconds(30);
    Launch first = start(definition("start: latest"), copy);
    awaitRead(0);
    stop(first);
    send(2);
    runUntil(1);
    assertThat(written()).containsExactly(2);

    reset(ResetTarget.at(between));
    runUntil(2);
    assertThat(written()).containsExactly(2, 2);

    send(3);
    reset(ResetTarget.of(ResetTarget.ResetKind.LATEST));
    Launch skipping = start();
    awaitStatus(name, status -> status.position().total() == 3);
    stop(skipping);

    // A store that knows nothing of the sink's steps stands for one that was restored from a
    // backup.
    store.close();
    store = RuntimeStore.of(sqlite("restored").open());
    send(4);
    assertThat(failure(definition(), copy)).contains("--to committed");
    String approval =
        store
            .streams()
            .reset(name, ResetTarget.of(ResetTarget.ResetKind.COMMITTED), "restored")
            .id();
    try (ControlPlane other = sqlite("restored").actor("approver").open()) {
      PipelineRuntime.builder(other)
          .home(folder)
          .variables(variables)
          .build()
          .approve(approval, "agreed");
    }
    runUntil(1);
    assertThat(written()).containsExactly(2, 2, 4);
  }

  @Test
  @Tag("long")
  void aTopicThatWasMadeAgainIsNamed() throws Exception {
    topics(1);
    send(1);
    Launch running = start();
    awaitRead(1);
    recreate(in);
    assertThat(running.ended().summary()).contains("topic " + in);
    assertThat(failure(definition(), copy))
        .contains("the topic " + in + " was deleted and made again");

    reset(ResetTarget.of(ResetTarget.ResetKind.EARLIEST));
    Launch again = start();
    awaitStatus(name, status -> status.position().total() == 0);
    stop(again);
    recreate(out);
    assertThat(failure(definition(), copy))
        .contains("its output topic " + out + " was deleted and made again");
  }

  @Test
  @Tag("long")
  void aMissingTopicIsNamedAndNotCreated() {
    assertThat(failure(definition(), copy)).contains("Cannot use the topic " + in, "Create it");
    cluster.create(List.of(new NewTopic(in, 1, (short) 1)));
    assertThat(failure(definition(), copy)).contains("Cannot use the topic " + out);
    assertThat(cluster.find(List.of(out))).isEmpty();
  }

  @Test
  void aMistakeInTheJobEndsTheStreamAndMakesNoLetter() {
    topics(1);
    send(1);

    assertThat(failure(definition(), stream -> {})).contains("its input raw has no handler");
    assertThat(failure(definition(), stream -> stream.each("row", Order.class, (order, to) -> {})))
        .contains("Cannot handle 'row'");
    assertThat(
            failure(
                definition(),
                stream ->
                    stream.each(
                        "raw",
                        Order.class,
                        (order, to) -> assertThatThrownBy(() -> to.write("order", order)))))
        .contains(
            "Cannot write to 'order': it is not among the stream's outputs, which are orders");
    assertThat(letters()).isEmpty();
  }

  private void runUntil(long read) {
    Launch job = start();
    awaitRead(read);
    stop(job);
  }

  private String failure(Definition definition, StreamJob job) {
    RunResult result = start(definition, job).ended();
    assertThat(result.exitCode()).isNotEqualTo(ExitCode.OK);
    return result.summary();
  }

  @Test
  @Tag("long")
  void anInputThatARollbackBringsBackIsNotReadAgain() {
    topics(1);
    cluster.create(List.of(new NewTopic(name + ".other", 1, (short) 1)));
    send(1);
    runUntil(1);
    Launch elsewhere = start(load(yaml("").replace(in, name + ".other")), copy);
    awaitStatus(name, status -> status.position().topics().containsKey(name + ".other"));
    stop(elsewhere);
    send(2);
    runUntil(2);

    assertThat(written()).containsExactly(1, 2);
  }

  @Test
  void aHostStopsItsStreamByAnInterruptAndCanLaunchItAgain() {
    topics(1);
    Launch job = start();
    awaitRead(0);
    job.thread().interrupt();
    assertThat(job.ended().summary()).contains("thread was interrupted", "Launch it again");

    send(1);
    runUntil(1);
    assertThat(written()).containsExactly(1);
  }
}
