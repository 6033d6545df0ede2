package dev.penstock.testkit.store.governance;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for approving and rejecting runs that are blocked or that wait for an approval. */
public abstract class ApprovalCases extends StoreTestBase {
  @Test
  void aSecondPersonPublishesTheVeryVersionThatWasChecked() {
    RunRecord blocked = run(checked(), 3, writes(REPEATED)).run();
    assertThat(store.approvals().pending(5))
        .extracting(Approval::subject)
        .containsExactly(blocked.runId());
    assertThatThrownBy(() -> runtime.approve(blocked.runId(), "mine"))
        .hasMessageContaining("asked for it, so someone else has to decide");
    assertThat(visible(ASSET, 3)).isEmpty();

    Approval approval = as("bo").approve(blocked.runId(), "known duplicate");

    assertThat(as("cy").approve(blocked.runId(), "again")).isEqualTo(approval);
    assertThat(approval.decidedBy()).contains("bo");
    assertThat(approval.waivedChecks()).containsExactly("primary_key");
    assertThat(approval.version())
        .contains(blocked.outputs().get(0).version())
        .isEqualTo(store.assets().current(ASSET, day(3)).map(Materialization::version));
    assertThat(visible(ASSET, 3)).contains(REPEATED);
    assertThat(actions(blocked.runId()))
        .containsExactly(
            "run.opened",
            "run.started",
            "run.blocked",
            "refused.approve",
            "approval.approved",
            "run.approved",
            "run.published");
    assertThat(run(checked(), 3, writes(GOOD)).wasExecuted()).isFalse();
    assertThatThrownBy(() -> as("cy").reject(blocked.runId(), "too late"))
        .hasMessageContaining("it was approved by bo (known duplicate)");
  }

  @Test
  void aBlockedRunThatIsApprovedAfterANewerOneWasPublishedIsSuperseded() throws IOException {
    RunRecord blocked = run(checked(), 3, writes(REPEATED)).run();
    run(checked(), 3, writes(GOOD));
    assertThat(store.approvals().pending(5)).isEmpty();

    as("bo").approve(blocked.runId(), "late");

    assertThat(store.runs().find(blocked.runId()).orElseThrow().publication())
        .isEqualTo(Publication.SUPERSEDED);
    assertThat(visible(ASSET, 3)).contains(GOOD);
    assertThat(onDisk(ASSET)).containsExactly(GOOD);
  }

  @Test
  void filesThatWereEditedWhileBlockedAreNotPublished() throws IOException {
    RunRecord blocked = run(checked(), 3, writes(REPEATED)).run();
    Path file = Path.of(blocked.outputs().get(0).storageRef(), "data.csv");
    assertThat(file.toFile().setWritable(true)).isTrue();
    Files.writeString(file, GOOD);

    assertThatThrownBy(() -> as("bo").approve(blocked.runId(), "fixed by hand"))
        .hasMessageContaining("no longer what was checked");

    assertThat(visible(ASSET, 3)).isEmpty();
    assertThat(actions(blocked.runId())).endsWith("refused.approve");
  }

  @Test
  void aRejectedRunGivesUpItsFilesAndStaysStoppedUntilItIsRetried() throws IOException {
    String runId = run(checked(), 3, writes(REPEATED)).run().runId();

    as("bo").reject(runId, "wrong feed");

    RunResult again = run(checked(), 3, writes(GOOD));
    assertExit(again, ExitCode.BLOCKED);
    assertThat(again.run().publication()).isEqualTo(Publication.REJECTED);
    assertThat(onDisk(ASSET)).isEmpty();
    assertThatThrownBy(() -> as("cy").approve(runId, "after all"))
        .hasMessageContaining("it was rejected by bo");
    store.runs().retry(runId, "feed mended");
    assertExit(run(checked(), 3, writes(GOOD)), ExitCode.OK);
  }

  @Test
  void aWaitingRunThatIsRejectedOrCancelledNeverStarts() {
    run(checked(), 1, writes(GOOD));
    String rejected = run(orders(), 2, writes(GOOD)).run().runId();
    String cancelled = run(orders(), 3, writes(GOOD)).run().runId();

    as("bo").reject(rejected, "keep the contract");
    store.runs().cancel(cancelled, "a mistake");

    assertExit(run(orders(), 2, writes(GOOD)), ExitCode.BLOCKED);
    assertThat(store.approvals().pending(5)).isEmpty();
    assertThatThrownBy(() -> as("bo").approve(cancelled, "go"))
        .hasMessageContaining("it was withdrawn");
  }

  @Test
  void policySaysWhoMayDecideAndWhetherAGateCanBeWaived() {
    String runId =
        run(checked().dataClassification(Classification.RESTRICTED), 3, writes(REPEATED))
            .run()
            .runId();
    store
        .policies()
        .apply(
            "approvals: {approvers: [bo], message: Ask the stewards.}\ngate: {waivable: false}",
            "stricter");

    assertThatThrownBy(() -> as("cy").approve(runId, "fine"))
        .hasMessageContaining("cy is no approver. Ask one of: bo. Ask the stewards.");
    assertThatThrownBy(() -> as("bo").approve(runId, "fine"))
        .hasMessageContaining("this gate cannot be waived");

    store.policies().apply("approvals: {second_person: false}", "a team of one");
    runtime.approve(runId, "fine");
    assertThat(latestRun().policyVersion()).isEqualTo(2);
    assertThat(visible(ASSET, 3)).contains(REPEATED);
  }

  @Test
  void whoeverRedefinesAnothersRunIsNoSecondPersonToIt() {
    store.runs().retry(run(checked(), 3, writes(REPEATED)).run().runId(), "again");
    String runId =
        as("bo")
            .execute(request(checked().version("bo's"), 3).build(), writes(REPEATED))
            .run()
            .runId();

    assertThatThrownBy(() -> as("bo").approve(runId, "fine"))
        .hasMessageContaining("bo asked for it");
    assertThatThrownBy(() -> runtime.approve(runId, "fine")).hasMessageContaining("asked for it");
    assertThat(as("cy").approve(runId, "fine").decidedBy()).contains("cy");
  }

  @Test
  void anApprovalGrantsNothingThatItDidNotList() {
    String runId = run(checked(), 3, writes(REPEATED)).run().runId();
    deploy(checked().dataClassification(Classification.RESTRICTED));

    assertThatThrownBy(() -> as("bo").approve(runId, "fine"))
        .hasMessageContainingAll("Launch it again", "lowers data_classification from restricted");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void approvingARunsStartTwiceDoesNotWaiveItsGate() {
    Definition.Builder wide =
        pipeline("orders")
            .output(daily(ASSET).contract(contract()).lastPartitions(2))
            .maxBackfillDaysWithoutApproval(1);
    String runId = run(wide, 3, writes(REPEATED)).run().runId();
    as("bo").approve(runId, "may start");
    assertExit(run(wide, 3, writes(REPEATED)), ExitCode.BLOCKED);

    assertThatThrownBy(() -> as("bo").approve(runId, "may start"))
        .hasMessageContaining("now it asks for another");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void ofApprovalsAndRejectionsAtOneMomentOneWins() throws Exception {
    String runId = run(checked(), 3, writes(REPEATED)).run().runId();
    List<PipelineRuntime> people = Stream.of("a", "b", "c", "d").map(this::as).toList();

    List<Optional<Approval>> answers =
        together(
            4,
            i -> {
              try {
                return Optional.of(
                    i % 2 == 0
                        ? people.get(i).approve(runId, "yes")
                        : people.get(i).reject(runId, "no"));
              } catch (PipelineException e) {
                return Optional.empty();
              }
            });

    Approval decided = store.approvals().find(runId).orElseThrow();
    assertThat(answers.stream().flatMap(Optional::stream)).containsExactly(decided, decided);
    assertThat(visible(ASSET, 3).isPresent()).isEqualTo(decided.state() == Approval.State.APPROVED);
  }
}
