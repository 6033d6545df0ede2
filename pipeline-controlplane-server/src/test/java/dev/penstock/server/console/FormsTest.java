package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleVisitor.OWN_SITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormsTest extends ConsoleTestBase {
  @Test
  void aFormNeedsBothItsProofAndItsOrigin() {
    RunRecord run = scene.blocked("forged", DAY);
    ConsoleVisitor visitor = approver();
    String path = approval(run) + "/approve";
    Map<String, String> form = Map.of("csrf", visitor.proofOn("/"), "reason", "Fine");
    String own = scene.served.url().toString();
    List<Supplier<ConsoleVisitor.Reply>> forgeries =
        List.of(
            () -> visitor.post(path, form),
            () -> visitor.post(path, form, "Origin", "http://other.example"),
            () -> visitor.post(path, form, "Origin", "null"),
            () -> visitor.post(path, form, "Origin", own + "0"),
            () -> visitor.post(path, form, "Sec-Fetch-Site", "cross-site"),
            () -> visitor.post(path, form, "Sec-Fetch-Site", "same-site", "Origin", own),
            () -> visitor.post(path, Map.of("reason", "Fine"), OWN_SITE),
            () ->
                visitor.post(
                    path, Map.of("csrf", approver().proofOn("/"), "reason", "Fine"), OWN_SITE),
            () -> visitor.post("/sign-out", Map.of(), OWN_SITE));

    for (Supplier<ConsoleVisitor.Reply> forgery : forgeries) {
      // The log leaves out a refusal that repeats within a minute.
      scene.pass(Duration.ofMinutes(2));
      List<AuditEntry> before = scene.store.audit().action("refused.access").list(1);
      assertThat(forgery.get().status()).isEqualTo(403);
      assertThat(scene.latest("refused.access"))
          .isNotIn(before)
          .extracting(AuditEntry::actor)
          .isEqualTo("data-steward");
    }
    assertThat(visitor.get(path + "?reason=Fine").status()).isEqualTo(405);
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.BLOCKED);

    assertThat(visitor.post(path, form, "Origin", own).location())
        .isEqualTo("/runs/" + run.runId());
    assertThat(scene.reread(run).publication()).isEqualTo(Publication.PUBLISHED);
  }

  @ParameterizedTest
  @EnumSource(AccessToken.Role.class)
  void aRoleIsOfferedAndAllowedTheSameForms(AccessToken.Role role) {
    boolean decides = role == AccessToken.Role.APPROVER || role == AccessToken.Role.ADMIN;
    boolean steers = role != AccessToken.Role.READER;
    RunRecord run = scene.blocked("by-" + role.word(), DAY);
    String page = "/runs/" + run.runId();
    ConsoleVisitor visitor = scene.signedIn(role.word(), role);

    assertThat(visitor.open(page).all("id=\"(approve|reject)\"")).hasSize(decides ? 2 : 0);
    assertThat(visitor.open(page).all("id=\"(retry)\"")).hasSize(steers ? 1 : 0);
    assertThat(visitor.submit(approval(run) + "/reject", "No").status())
        .isEqualTo(decides ? 303 : 403);
    assertThat(scene.reread(run).publication())
        .isEqualTo(decides ? Publication.REJECTED : Publication.BLOCKED);
    assertThat(visitor.submit(page + "/retry", "Again").status()).isEqualTo(steers ? 303 : 403);
    assertThat(scene.store.runs().list(run.context().pipelineId(), 9)).hasSize(steers ? 2 : 1);
  }

  @Test
  void aTokenOfOtherPipelinesChangesNothing() {
    RunRecord run = scene.blocked("theirs", DAY);
    ConsoleVisitor visitor = scene.signedIn("neighbour", AccessToken.Role.ADMIN, "ours");

    for (String path :
        List.of(
            approval(run) + "/approve",
            approval(run) + "/reject",
            "/runs/" + run.runId() + "/retry",
            "/runs/" + run.runId() + "/cancel")) {
      assertThat(visitor.submit(path, "Mine now").status()).as(path).isEqualTo(403);
    }
    assertThat(scene.store.runs().list("theirs", 9)).containsExactly(run);
  }

  @Test
  void whoeverAskedCannotDecide() {
    RunRecord run = scene.blocked("own", DAY);

    ConsoleVisitor.Reply reply =
        scene
            .signedIn(ConsoleScenario.ASKER, AccessToken.Role.APPROVER)
            .submit(approval(run) + "/approve", "Fine");

    assertThat(reply.status()).isEqualTo(409);
    assertThat(reply.text()).contains("night-shift asked for it, so someone else has to decide.");
    assertThat(reply.all("href=\"([^\"]*)\">Back to")).containsExactly(approval(run));
  }

  @Test
  void refusesAFormThatCannotBeUsed() {
    RunRecord run = scene.blocked("sloppy", DAY);
    ConsoleVisitor visitor = approver();
    String path = approval(run) + "/approve";

    assertThat(visitor.submit(path, " ").text()).contains("it must be 1 to 2000 characters");
    assertThat(visitor.submit("/runs/" + run.runId() + "/retry", "").status()).isEqualTo(400);
    assertThat(visitor.post(path, "reason=%zz", OWN_SITE).text()).contains("it is not URL-encoded");
    assertThat(visitor.submit(path, "x".repeat(33_000)).status()).isEqualTo(413);
    assertThat(visitor.submit("/approvals/none/approve", "Fine").status()).isEqualTo(404);
    assertThat(visitor.submit("/runs/none/cancel", "Stop").status()).isEqualTo(404);
    assertThat(visitor.submit("/runs/" + run.runId() + "/cancel", "Stop").status()).isEqualTo(409);
    assertThat(visitor.submit(path, "雨".repeat(2_000)).status()).isEqualTo(303);
  }

  @Test
  void cancelsARunAndRetriesIt() {
    String page = "/runs/" + scene.claim("steered", "worker-1").runId();
    ConsoleVisitor visitor = approver();

    assertThat(visitor.open(page).html()).contains("id=\"cancel\"");
    assertThat(visitor.submit(page + "/cancel", "Wrong day").location()).isEqualTo(page);
    assertThat(visitor.open(page).text()).contains("Cancelled by data-steward: Wrong day");
    String retry = visitor.submit(page + "/retry", "Right after all").location();

    assertThat(visitor.open(retry).text()).contains("Status Ready", "Reason Retry");
    assertThat(visitor.open(page).html())
        .contains(retry + "\">A later run")
        .doesNotContain("id=\"retry\"");
  }

  @Test
  void aRunOfAnIsolatedBackfillNamesTheCommandInPlaceOfARetry() {
    Backfill backfill =
        scene.runtime.backfill(
            BackfillRequest.builder(ConsoleScenario.pipeline("apart").build(), DAY, DAY)
                .isolate(true)
                .build(),
            ConsoleScenario.fails("No."));

    ConsoleVisitor.Reply page =
        approver().open("/runs/" + scene.store.runs().list("apart", 1).get(0).runId());

    assertThat(page.section("retrying"))
        .contains("pipeline backfills resume " + backfill.id() + " --retry-failed");
    assertThat(page.html()).doesNotContain("id=\"retry\"");
    assertThat(approver().open("/pipelines/apart").text()).contains("Not deployed");
  }

  @Test
  void decidesBackfills() {
    Backfill wanted = scene.longBackfill("wanted");
    Backfill unwanted = scene.longBackfill("unwanted");
    ConsoleVisitor visitor = approver();
    ConsoleVisitor.Reply page = visitor.open("/backfills/" + wanted.id());
    assertThat(page.text()).contains("0 of 40 intervals ended", "It covers 40 days");

    assertThat(visitor.submit(page.all(" action=\"([^\"]*/approve)\"").get(0), "Go").location())
        .isEqualTo("/backfills/" + wanted.id());
    visitor.submit("/approvals/" + unwanted.approvalId().orElseThrow() + "/reject", "Too long");

    assertThat(scene.store.backfills().find(wanted.id()).orElseThrow().status())
        .isEqualTo(Backfill.Status.OPEN);
    assertThat(visitor.open("/backfills/" + unwanted.id()).section("approval"))
        .contains("Rejected by data-steward", "Too long");
  }

  @Test
  void approvesADeployment() {
    scene
        .store
        .deployments()
        .deploy(
            List.of(ConsoleScenario.pipeline("loosened").closedAfter(Duration.ofDays(1)).build()));
    List<Definition> looser = List.of(ConsoleScenario.pipeline("loosened").build());
    assertThatThrownBy(() -> scene.store.deployments().deploy(looser))
        .isInstanceOf(PipelineException.class);
    ConsoleVisitor visitor = approver();
    String page = visitor.open("/").all("href=\"([^\"]*)\">Deploy loosened").get(0);
    assertThat(visitor.open(page).section("approval")).contains("weakening: ", "closed_after");

    assertThat(visitor.submit(page + "/approve", "Agreed").location()).isEqualTo(page);

    assertThat(scene.store.deployments().deploy(looser).get(0).revision()).isEqualTo(2);
  }

  private static String approval(RunRecord run) {
    return "/approvals/" + run.approvalId().orElseThrow();
  }
}
