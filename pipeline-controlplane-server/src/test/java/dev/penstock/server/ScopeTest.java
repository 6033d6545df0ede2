package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A token that is limited to some pipelines does all their work, and sees no other's. */
class ScopeTest extends ServerTestBase {
  private static final String OURS = "bill_a";

  /** Each would match if case, or the underscore, were taken as SQL takes them. */
  private static final List<String> OTHERS = List.of("Bill_b", "billXa", "stock");

  @Test
  void everyListAndQueueHoldsJustItsOwn() throws IOException {
    StoreCalls all = served.direct();
    all.outbox().subscribe("queue", EnumSet.allOf(RunEvent.Type.class));
    all.assets().record(Arrival.of("raw.feed", "/feed"));
    for (String name : Stream.concat(OTHERS.stream(), Stream.of(OURS)).toList()) {
      Definition definition = checked(name).build();
      all.deployments().deploy(List.of(definition));
      run(
          all,
          checked(name),
          run -> {
            all.ledger()
                .begin(new AttemptStore.AttemptLease(run.context().runId(), 1), "mail", "try-1");
            writes("id\n1\n1\n").run(run);
          });
      all.backfills()
          .open(BackfillRequest.builder(definition, DAY.minusDays(2), DAY.minusDays(2)).build());
      all.runs().request(name, UniqueIds.next(), ask(definition, DAY.minusDays(1)));
    }
    StoreCalls ours = client("billing", AccessToken.Role.WORKER, "bill_*", "sto", "st*e");

    assertThat(ours.runs().list(99)).extracting(ScopeTest::pipelineOf).containsExactly(OURS, OURS);
    assertThat(ours.assets().list())
        .extracting(Asset::name)
        .containsExactly("gold." + OURS, "raw.feed");
    assertThat(ours.deployments().list())
        .extracting(each -> each.definition().pipelineId())
        .containsExactly(OURS);
    assertThat(ours.approvals().list(99)).extracting(Approval::pipelineId).containsExactly(OURS);
    assertThat(ours.approvals().pending(99)).extracting(Approval::pipelineId).containsExactly(OURS);
    assertThat(ours.backfills().list(99)).extracting(Backfill::pipelineId).containsExactly(OURS);
    assertThat(ours.effects().unknown(99)).extracting(Effect::pipelineId).containsExactly(OURS);
    assertThat(ours.upkeep().layouts())
        .extracting(AssetLayout::asset)
        .containsExactly("gold." + OURS);
    assertThat(ours.audit().list(999).toString())
        .contains("run.blocked", "backfill.opened", "pipeline.deployed", "asset.declared")
        .doesNotContain(OTHERS)
        .doesNotContain("token.created", "raw.feed");
    assertThat(ours.outbox().history(Optional.empty(), EnumSet.allOf(RunEvent.Type.class), 0, 999))
        .extracting(event -> pipelineOf(event.run()))
        .containsOnly(OURS);
    assertThat(offered(ours)).containsExactly(OURS, OURS);

    long queued = all.outbox().backlog("queue").events();
    assertThat(ours.outbox().backlog("queue").events()).isPositive().isLessThan(queued / 2);
    assertThat(ours.outbox().take("queue", 99, Duration.ofMinutes(1)))
        .extracting(event -> pipelineOf(event.run()))
        .containsOnly(OURS);
    all.outbox()
        .take("queue", 99, Duration.ofMinutes(1))
        .forEach(event -> ours.outbox().acknowledge("queue", event.id()));
    assertThat(all.outbox().backlog("queue").events()).isEqualTo(queued);
  }

  @Test
  void itCannotSeeTakeOrEndAnotherPipelinesAlert() throws IOException {
    StoreCalls all = served.direct();
    for (String name : List.of("stock", OURS)) {
      run(all, checked(name).notify("oncall"), writes("id\n1\n1\n"));
    }
    String theirs = all.alerts().list(5).get(0).id();
    AlertStore ours = client("billing", AccessToken.Role.ADMIN, "bill_*").alerts();

    assertThat(ours.list(5))
        .extracting(alert -> alert.content().pipelineId())
        .containsExactly(OURS);
    assertThat(ours.take("oncall", Set.of(), 0, true).orElseThrow().content().pipelineId())
        .isEqualTo(OURS);
    assertThat(ours.due(true)).isEmpty();
    ours.failed(theirs, "no");
    ours.sent(theirs);
    assertThat(ours.discard(Optional.empty(), Optional.of("oncall"), "ours")).isEqualTo(1);

    StoredAlert left = all.alerts().take("oncall", Set.of(), 0, false).orElseThrow();
    assertThat(left.id()).isEqualTo(theirs);
    assertThat(left.lastError()).isEmpty();
  }

  @Test
  void itsJobReadsAnotherPipelinesAssetAndCannotTakeOverThatOnesRun() {
    RunRecord upstream = run(served.direct(), pipeline("stock"), writes("x")).run();
    StoreCalls ours = client("billing", AccessToken.Role.WORKER, OURS);

    RunResult result = run(ours, pipeline(OURS).input(Input.of("gold.stock")), writes("y"));

    assertThat(result.exitCode()).as("%s", result.summary()).isEqualTo(ExitCode.OK);
    assertThat(audited("refused")).isEmpty();
    LaunchCommand borrowed =
        new LaunchCommand(
            UniqueIds.next(),
            ((StoredAttempt) upstream.attempts().get(0)).id(),
            ours.dispatch().order(result.run().runId()).definition().spec(),
            "/",
            ask(pipeline(OURS).build(), DAY),
            ours.dispatch().order(result.run().runId()).layouts(),
            served.settings().worker(),
            LaunchOrigin.NONE);
    assertThatThrownBy(() -> ours.workers().launch(borrowed))
        .hasMessageContaining("another pipeline's run");
  }

  @Test
  void dataFromOutsideIsRecordedUnderItsOwnName() {
    StoreCalls ours = client("loader", AccessToken.Role.WORKER, "raw.*");
    assertThat(ours.assets().record(Arrival.of("raw.feed", "/feed")).asset()).isEqualTo("raw.feed");
    assertThatThrownBy(() -> ours.assets().record(Arrival.of("gold.feed", "/feed")))
        .hasMessageContaining(
            "is limited to the pipelines raw.*, and the asset 'gold.feed' is outside those");
  }

  private static List<String> offered(StoreCalls store) {
    DispatchStore.RunQueue queue = new DispatchStore.RunQueue(Optional.empty(), Set.of(), true);
    return Stream.generate(() -> store.dispatch().offer(queue, Set.of()).order())
        .takeWhile(Optional::isPresent)
        .map(order -> pipelineOf(order.orElseThrow().run()))
        .toList();
  }

  private static String pipelineOf(RunRecord run) {
    return run.context().pipelineId();
  }
}
