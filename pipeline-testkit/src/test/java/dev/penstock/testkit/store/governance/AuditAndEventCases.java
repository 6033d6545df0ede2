package dev.penstock.testkit.store.governance;

import static dev.penstock.testkit.internal.harness.TestThreads.await;
import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Cases for the audit trail and the queue of events, and for what the store must never hold. */
public abstract class AuditAndEventCases extends StoreTestBase {
  private static final String CANARY = "canary-7f3a";

  @Test
  void aVersionLeadsToItsRunItsInputsItsCodeAndWhoAskedForIt() {
    String source = run(orders(), 3, writes("source")).run().outputs().get(0).version();
    Definition.Builder report =
        pipeline("report").input(Input.of(ASSET)).output(daily("report").contract(contract()));
    runtime(store)
        .variables(Map.of("PIPELINE_GIT_SHA", "4e1f", "PIPELINE_IMAGE_DIGEST", "sha256:ab"))
        .build()
        .execute(request(report, 3).build(), writes("id,note\n1,a\n"));

    ControlPlane later = closing(fixture.connect());
    Materialization version = later.assets().current("report", day(3)).orElseThrow();
    RunRecord run = later.runs().find(version.runId().orElseThrow()).orElseThrow();

    assertThat(version.files()).isEqualTo(Map.of("data.csv", 12L));
    assertThat(version.recordCount()).contains(1L);
    assertThat(version.contractDigest()).isPresent();
    assertThat(run.context().inputAssets().get(0).version()).contains(source);
    assertThat(run.attempts().get(0).gitSha()).contains("4e1f");
    assertThat(run.attempts().get(0).imageDigest()).contains("sha256:ab");
    assertThat(later.audit().subject(run.runId()).list(10))
        .extracting(AuditEntry::actor)
        .containsOnly(run.requestedBy());
  }

  @Test
  void usersTextIsKeptAsItIs() {
    String text = "'); DROP TABLE pipeline_run; -- :x ? <y> \\ \"\u00e9\ud83c\udf26\n";
    RunRequest request = request(orders(), 3).parameter("p", text).key(text).build();
    String runId = runtime.execute(request, fails(FailureClass.TRANSIENT)).run().runId();

    assertThat(store.runs().cancel(runId, text).context().parameters()).containsEntry("p", text);
    assertThat(store.audit().list(1).get(0).detail()).isEqualTo(text);
    assertThat(store.runs().find(text + "\0")).isEmpty();
  }

  @Test
  void secretsAndTheExceptionsOfSensitivePipelinesStayOut() {
    PipelineRuntime worker = runtime(store).variables(Map.of("KEY", CANARY)).build();
    Map<Classification, Function<Run, String>> leaks =
        Map.of(
            Classification.PUBLIC, run -> "no access with " + run.context().parameter("key"),
            Classification.INTERNAL, run -> "https://u:other-" + CANARY.substring(3) + "@host",
            Classification.RESTRICTED, run -> "a row that holds " + CANARY.substring(3));

    leaks.forEach(
        (classification, message) -> {
          RunRequest request =
              request(checked().dataClassification(classification), 3)
                  .parameter("key", "${env:KEY}")
                  .build();
          RunResult result =
              worker.execute(
                  request,
                  run -> {
                    throw new IllegalStateException(message.apply(run));
                  });
          assertThat(result.cause().orElseThrow()).hasMessageContaining(CANARY.substring(3));
          assertThat(result.summary() + result.run().toJson() + store.audit().list(100))
              .contains("IllegalStateException")
              .doesNotContain(CANARY.substring(3));
        });
  }

  @Test
  void aSubscriberGetsEachRunsEventsInOrderOnceItAcceptsThem() {
    List<RunEvent.Type> heard = new CopyOnWriteArrayList<>();
    AtomicBoolean down = new AtomicBoolean(true);
    PipelineRuntime worker =
        runtime(store)
            .subscriber(
                new EventSubscriber() {
                  @Override
                  public String name() {
                    return "listener";
                  }

                  @Override
                  public void accept(RunEvent event) throws IOException {
                    if (down.get() && event.type() == RunEvent.Type.STARTED) {
                      throw new IOException("down");
                    }
                    heard.add(event.type());
                  }
                })
            .build();

    assertExit(worker.execute(request(orders(), 3).build(), writes("x")), ExitCode.OK);
    await("the first event is in", () -> !heard.isEmpty());
    assertThat(heard).containsExactly(RunEvent.Type.OPENED);

    down.set(false);
    worker.recover();
    await("the rest are in", () -> heard.size() >= 3);
    worker.recover();
    assertThat(heard)
        .containsExactly(RunEvent.Type.OPENED, RunEvent.Type.STARTED, RunEvent.Type.PUBLISHED);
  }

  @Test
  void takersThatRaceWithRunsMissNoEventAndShareNone() throws Exception {
    EventOutbox outbox = RuntimeStore.of(store).outbox();
    outbox.subscribe("listener", EnumSet.allOf(RunEvent.Type.class));
    Queue<RunEvent> heard = new ConcurrentLinkedQueue<>();
    BooleanSupplier drained =
        () -> {
          for (RunEvent event : outbox.take("listener", 5, LEASE)) {
            heard.add(event);
            outbox.acknowledge("listener", event.id());
          }
          return heard.size() >= 60;
        };

    together(
        23,
        i -> {
          if (i < 20) {
            runtime.execute(another(pipeline("idle"), 3), run -> {});
          } else {
            await("every event is in", drained);
          }
          return i;
        });

    assertThat(heard.stream().collect(groupingBy(event -> event.run().runId())).values())
        .hasSize(20)
        .allSatisfy(
            events ->
                assertThat(events)
                    .extracting(RunEvent::type)
                    .containsExactly(
                        RunEvent.Type.OPENED, RunEvent.Type.STARTED, RunEvent.Type.SUCCEEDED));
  }

  @Test
  void anEventThatWasPutBackGoesBehindOtherRuns() {
    EventOutbox outbox = RuntimeStore.of(store).outbox();
    outbox.subscribe("listener", EnumSet.allOf(RunEvent.Type.class));
    run(orders(), 3, writes("x"));
    outbox.release("listener", outbox.take("listener", 1, LEASE).get(0).id());
    String later = run(orders(), 4, writes("x")).run().runId();

    assertThat(outbox.take("listener", 1, LEASE).get(0).run().runId()).isEqualTo(later);
  }

  @Test
  void anEventWhoseTakerDiedIsHandedOutAgain() {
    EventOutbox outbox = RuntimeStore.of(store).outbox();
    outbox.subscribe("listener", EnumSet.allOf(RunEvent.Type.class));
    fixture.setTime(NOON);
    run(orders(), 3, writes("x"));
    List<StoredEvent> taken = outbox.take("listener", 5, LEASE);
    assertThat(outbox.take("listener", 5, LEASE)).isEmpty();

    fixture.setTime(NOON.plus(LEASE));

    assertThat(outbox.take("listener", 5, LEASE)).hasSize(1).isEqualTo(taken);
  }
}
