package dev.penstock.lineage;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.Boundary;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.support.LineageBackend;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveryTest extends WithBackend {
  @Test
  void withTheBackendDownTheResultIsTheSameAndALaterFlushDelivers() throws Exception {
    variables.put("OPENLINEAGE_URL", LineageBackend.down());
    RunResult result = run(orders(), writes("1,a\n"));

    assertThat(result.exitCode()).isEqualTo(ExitCode.OK);
    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isEqualTo(2);
    assertThat(outbox().backlog(LineageProvider.QUEUE).oldest())
        .contains(result.run().attempts().get(0).startedAt());
    await("the meter shows the backlog", () -> backlog() == 2);

    variables.put("OPENLINEAGE_URL", backend.url());
    assertThat(events()).hasSize(2);
    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
    runtime().recover();
    await("the meter follows the newer runtime", () -> backlog() == 0);
  }

  @Test
  void theEndWaitsBehindARefusedStartWhichIsSentAgainByteForByte() throws Exception {
    AtomicBoolean failing = new AtomicBoolean(true);
    backend.answer(body -> failing.get() ? 500 : 200);

    RunResult result =
        run(
            orders(),
            run -> {
              await("the start is refused", () -> !backend.posts().isEmpty());
              Boundary.of("crm").in(run).read(() -> 1);
              writes("1,a\n").run(run);
            });
    assertThat(types(bodies())).containsOnly("START");
    failing.set(false);
    events();

    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
    assertThat(bodies().stream().distinct())
        .containsExactlyElementsOf(Lineage.events(store, result.run().runId()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"START", "COMPLETE"})
  void oneRefusalIsGotOverWithinTheLaunch(String type) throws Exception {
    AtomicBoolean first = new AtomicBoolean(true);
    backend.answer(
        body -> types(List.of(body)).contains(type) && first.getAndSet(false) ? 500 : 200);

    run(orders(), writes("1,a\n"));

    await("both are in", () -> backend.accepted().size() == 2);
    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
    assertThat(backend.posts()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 201, 202, 204})
  void whatIsAcknowledgedIsNotSentAgain(int status) {
    backend.answer(body -> status);
    run(orders(), writes("1,a\n"));
    events();

    assertThat(flush().delivered()).isZero();
    assertThat(backend.posts()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {301, 302, 303, 304, 307})
  void aRedirectIsNoAcknowledgement(int status) {
    backend.answer(body -> body.isEmpty() ? 200 : status);
    run(orders(), writes("1,a\n"));

    assertThat(events()).isEmpty();
    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isEqualTo(2);
  }

  @Test
  void queueingHistoryNeverPutsAStartBehindItsEnd() {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.put("OPENLINEAGE_DISABLED", "true");
    run(orders(), writes("1,a\n"));
    backend.answer(
        body -> {
          outbox().queueHistory(LineageProvider.QUEUE);
          return 200;
        });

    flush();

    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
  }

  @Test
  void discardingDropsOneRunOrEndsTheQueue() {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.put("OPENLINEAGE_DISABLED", "true");
    String first = run(orders(), 0, writes("1,a\n")).run().runId();
    run(orders(), 1, writes("1,a\n"));
    backend.answer(body -> 422);
    assertThat(flush().refusal().orElseThrow())
        .hasMessageContainingAll("422 to a START event", first);

    assertThat(outbox().discard(LineageProvider.QUEUE, Optional.of(first), "too large"))
        .isEqualTo(2);
    assertThat(outbox().discard(LineageProvider.QUEUE, Optional.empty(), "retired")).isEqualTo(2);
    run(orders(), 2, writes("1,a\n"));

    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isZero();
    assertThat(store.audit().subject(first).list(1).get(0).detail())
        .isEqualTo("2 events for openlineage: too large");
  }

  @Test
  void aRunThatTheBackendNeverTakesHoldsUpNoOther() {
    backend.answer(body -> body.contains("\"nominalStartTime\":\"2026-07-03") ? 422 : 200);
    run(orders(), 0, writes("1,a\n"));
    run(orders(), 1, writes("1,a\n"));

    assertThat(events()).hasSize(2);
    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isEqualTo(2);
  }

  @Test
  void flushesThatRaceKeepEachRunInOrderAndSendNothingTwice() {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.put("OPENLINEAGE_DISABLED", "true");
    IntStream.range(0, 30).forEach(day -> run(Definition.builder("idle", "tests"), day, run -> {}));
    assertThat(backend.posts()).isEmpty();

    Stream.generate(
            () -> CompletableFuture.supplyAsync(this::flush, task -> new Thread(task).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(events().stream().collect(groupingBy(event -> at(event, "/run/runId"))).values())
        .hasSize(30)
        .allSatisfy(
            events ->
                assertThat(events)
                    .extracting(event -> at(event, "/eventType"))
                    .containsExactly("START", "COMPLETE"));
  }

  @Test
  void aRunUnderWayWhenLineageIsSetUpGetsItsStartAndEarlierOnesOnlyOnRequest() {
    variables.put("OPENLINEAGE_DISABLED", "true");
    run(orders(), 0, writes("1,a\n"));
    run(
        orders(),
        1,
        run -> {
          outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
          writes("1,a\n").run(run);
        });
    assertThat(events())
        .hasSize(2)
        .allMatch(
            event ->
                at(event, "/run/facets/nominalTime/nominalStartTime").startsWith("2026-07-04"));

    outbox().queueHistory(LineageProvider.QUEUE);

    assertThat(events()).hasSize(6);
  }

  private List<String> bodies() {
    return backend.posts().stream().map(LineageBackend.ReceivedPost::body).toList();
  }

  private double backlog() {
    return meters.find("pipeline.events.backlog").tag("subscriber", "openlineage").gauges().stream()
        .mapToDouble(gauge -> gauge.value())
        .findAny()
        .orElse(-1);
  }
}
