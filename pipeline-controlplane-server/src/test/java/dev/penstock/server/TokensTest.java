package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokensTest extends ServerTestBase {
  @Test
  void aRevokedTokenIsRefusedAtOnceByEveryServerAndItsTwinIsNot() {
    StoreCalls admin = client("root", AccessToken.Role.ADMIN);
    String old = served.token("nightly", AccessToken.Role.WORKER);
    StoreCalls fresh = client("nightly", AccessToken.Role.WORKER);
    StoreServer second =
        closing(
            new StoreServer(
                served.direct(),
                served.settings(),
                new ListenOptions(ListenOptions.LOOPBACK, 0, Optional.empty(), 99)));
    List<ControlPlane> holders =
        List.of(served.with(old), HttpControlPlane.builder(second.url().toString(), old).open());

    List<AccessToken> revoked =
        admin.tokens().revoke(AccessToken.idOf(UniqueIds.digest(old)), "rotated");

    for (ControlPlane holder : holders) {
      assertThatThrownBy(() -> holder.runs().list(1))
          .hasMessage("Cannot use the token of nightly: it was revoked. Ask an admin for another.");
    }
    assertThat(fresh.runs().list(1)).isEmpty();
    assertThat(admin.tokens().revoke(revoked.get(0).id(), "again")).isEqualTo(revoked);
    assertThat(audited("token.revoked"))
        .singleElement()
        .extracting(AuditEntry::actor)
        .isEqualTo("root");
    assertThat(audited("refused.access")).extracting(AuditEntry::actor).containsOnly("nightly");

    assertThat(admin.tokens().revoke("nightly", "retired")).hasSize(2);
    assertThatThrownBy(() -> fresh.runs().list(1)).hasMessageContaining("it was revoked");
  }

  @Test
  void noSecretReachesTheStoreEvenWhereItIsPastedByMistake() throws IOException {
    String secret = served.token("root", AccessToken.Role.ADMIN);
    StoreCalls admin = (StoreCalls) served.with(secret);
    String unknown = AccessToken.newSecret();

    assertThatThrownBy(() -> served.with(unknown))
        .hasMessageContaining("this store does not know it");
    assertThatThrownBy(() -> admin.tokens().revoke(secret, "leaked"))
        .hasMessageNotContaining(secret);
    assertThatThrownBy(
            () ->
                admin
                    .tokens()
                    .create(
                        secret, AccessToken.Role.READER, TokenScope.STORE, UniqueIds.digest("x")))
        .hasMessageNotContaining(secret);
    assertThatThrownBy(() -> admin.runs().cancel(secret, "wrong window"))
        .isInstanceOf(PipelineException.class);
    run(
        admin,
        pipeline("orders"),
        run -> {
          throw new IllegalStateException("sent " + secret);
        });

    admin.maintenance().exportTo(folder.resolve("all.jsonl"));
    assertThat(folder.resolve("all.jsonl"))
        .content()
        .contains(UniqueIds.digest(secret), "sent pst_***")
        .doesNotContain(secret, unknown);
    assertThat(audited("refused.access"))
        .singleElement()
        .extracting(AuditEntry::actor, AuditEntry::isActorVerified)
        .containsExactly("anonymous", false);
  }

  @Test
  void aDigestIsNoToken() {
    String secret = served.token("root", AccessToken.Role.ADMIN);
    assertThat(
            problem(
                post(StoreCall.named("tokens.list").path(), UniqueIds.digest(secret), "{}"), 401))
        .contains("does not know it");
  }

  @ParameterizedTest
  @CsvSource({
    "'', *",
    "a b, *",
    "server, *",
    "Anonymous, *",
    "ok, a b",
    "ok, a?",
    "ok, ''",
    "ok, *a*b*c*d*"
  })
  void aNameOrAPatternThatCannotBeUsedIsRefused(String name, String pattern) {
    assertThatThrownBy(() -> served.token(name, AccessToken.Role.READER, pattern))
        .isInstanceOf(PipelineException.class)
        .hasMessageMatching("Cannot (name|limit) a token .*");
    assertThat(served.direct().tokens().list()).isEmpty();
  }

  @Test
  void theSecondPersonIsAnotherNameAndNotAnotherToken() throws IOException {
    String runId =
        run(client("author", AccessToken.Role.WORKER), checked("orders"), writes("id\n1\n1\n"))
            .run()
            .runId();

    assertThatThrownBy(
            () -> runtime(client("author", AccessToken.Role.APPROVER)).approve(runId, "mine"))
        .hasMessageContaining("someone else has to decide");
    assertThat(
            runtime(client("steward", AccessToken.Role.APPROVER, "orders"))
                .approve(runId, "seen")
                .decidedBy())
        .contains("steward");
    assertThat(folder.resolve("home/assets/gold.orders/current/" + PARTITION + "/data.csv"))
        .exists();
  }
}
