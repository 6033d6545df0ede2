package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@PipelineTest
class CrashProofTest {
  private final List<String> sent = new ArrayList<>();

  private TestJob job(PipelineKit kit, Job work) {
    return Jobs.doing(kit, work).beforeEachTrial(sent::clear);
  }

  @Test
  void readsAndEffectsWithProbesSurviveByTakeover(PipelineKit kit) {
    List<List<Attempt.Outcome>> takeovers = new ArrayList<>();
    job(
            kit,
            run -> {
              String name = CRM.in(run).read(() -> "Ada");
              CRM.in(run).effect("mail", () -> sent.add(name), () -> sent.contains(name));
              takeovers.add(
                  kit.store().runs().list(1).get(0).attempts().stream()
                      .map(Attempt::outcome)
                      .toList());
            })
        .proveSurvivesCrashes();

    // One for each side of the two calls, and one for the crash before the decision.
    assertThat(takeovers)
        .filteredOn(attempts -> attempts.size() > 1)
        .hasSize(5)
        .containsOnly(List.of(Attempt.Outcome.LOST, Attempt.Outcome.RUNNING));
  }

  @Test
  void aJobThatCatchesItsDeathReachesNothing(PipelineKit kit) {
    List<Integer> attemptsAfterTheCatch = new ArrayList<>();
    job(
            kit,
            run -> {
              try {
                CRM.in(run).read(() -> 1);
              } catch (Throwable death) {
                attemptsAfterTheCatch.add(run.context().attempt());
                assertThatThrownBy(() -> CRM.in(run).effect("alarm", () -> sent.add("alarm")))
                    .isInstanceOf(Error.class);
                assertThatThrownBy(() -> CRM.write(() -> sent.add("alarm")))
                    .isInstanceOf(Error.class);
                return;
              }
              assertThat(sent).isEmpty();
              assertThat(kit.store().effects().list(run.context().runId(), 1)).isEmpty();
            })
        .proveSurvivesCrashes();

    assertThat(attemptsAfterTheCatch).containsExactly(1, 1);
  }

  @Test
  void aPlainWriteIsRepeated(PipelineKit kit) {
    assertFails(
        job(kit, run -> CRM.write(() -> sent.add("pay")))::proveSurvivesCrashes,
        "It is not true that orders survives crashes: with a crash after call 1 (the write to crm at CrashProofTest.java:",
        "was made 2 times, not 1. Make it an effect");
  }

  @Test
  void anEffectThatIsRenamedIsRepeated(PipelineKit kit) {
    assertFails(
        job(
                kit,
                run ->
                    CRM.in(run).effect("mail-" + run.context().attempt(), () -> sent.add("mail")))
            ::proveSurvivesCrashes,
        "was made 2 times, not 1. Give it the same name on every attempt");
  }

  @Test
  void aWrongProbeLosesOrRepeatsItsEffect(PipelineKit kit) {
    assertFails(
        job(kit, run -> CRM.in(run).effect("mail", () -> sent.add("mail"), () -> true))
            ::proveSurvivesCrashes,
        "with a crash before call 1 (the effect 'mail' on crm",
        "was made 0 times, not 1. Check that its probe");
    assertFails(
        job(kit, run -> CRM.in(run).effect("mail", () -> sent.add("mail"), () -> false))
            ::proveSurvivesCrashes,
        "was made 2 times, not 1");
  }

  @Test
  void anEffectWithNoProbeNeedsAnOperator(PipelineKit kit) {
    TestJob job = job(kit, run -> CRM.in(run).effect("mail", () -> sent.add("mail")));

    assertFails(
        job::proveSurvivesCrashes,
        "the run waits for an operator",
        "'mail'",
        "It was not repeated. Give it a probe");
    job.proveSurvivesCrashesWithOperator();
  }

  @Test
  void aReadThatConsumesLosesRows(PipelineKit kit) {
    TestJob job =
        Jobs.writing(kit, run -> CRM.in(run).read(() -> sent.remove(0)))
            .beforeEachTrial(
                () -> {
                  sent.clear();
                  sent.addAll(List.of("first", "second"));
                });

    assertFails(
        job::proveSurvivesCrashes,
        "with a crash after call 1",
        "missing {value=first}",
        "extra   {value=second}");
  }

  @Test
  void aWriteThatIsNotAsIdempotentAsItSaysIsFound(PipelineKit kit) {
    TestJob job =
        job(
            kit,
            run ->
                CRM.in(run)
                    .idempotentWrite(() -> Jobs.append(kit.folder().resolve("ledger"), "12")));

    assertFails(job::proveSurvivesCrashes, "the file ledger changed:\n  extra   {line=12}");
  }

  @Test
  void aLockIsLeftOverThoughAFinallyBlockDeletesIt(PipelineKit kit) {
    TestJob job =
        job(
            kit,
            run -> {
              Path lock = Files.createFile(kit.folder().resolve("lock"));
              try {
                CRM.in(run).read(() -> 1);
              } finally {
                Files.delete(lock);
              }
            });

    assertFails(
        job::proveSurvivesCrashes,
        "the next attempt did not succeed",
        "FileAlreadyExistsException");
  }

  @Test
  void aProofThatCouldNotFailSaysSo(PipelineKit kit) {
    assertFails(
        Jobs.of(kit, run -> Jobs.write(run, "a.csv", "id\n"))::proveSurvivesCrashes,
        "Cannot prove",
        "it wrote no row");
    Job once =
        run -> {
          if (sent.isEmpty()) {
            CRM.in(run).write(() -> sent.add("pay"));
          }
        };
    assertFails(
        Jobs.doing(kit, once)::proveSurvivesCrashes, "did not get to call 1", "beforeEachTrial");
  }

  @Test
  void aJobWithNoCallIsRepeatedOnlyIfItDiedBeforeTheDecision(PipelineKit kit) {
    List<Integer> attempts = new ArrayList<>();

    job(kit, run -> attempts.add(run.context().attempt())).proveSurvivesCrashes();

    // Left alone; killed before the decision, and taken over; killed after it.
    assertThat(attempts).containsExactly(1, 1, 2, 1);
  }

  @Test
  void aSourceThatIsConsumedBeforeTheDecisionIsLost(PipelineKit kit) {
    Path inbox = kit.file("inbox", "1");

    assertFails(
        job(kit, run -> Files.delete(inbox))::proveSurvivesCrashes,
        "with a crash after the job, before the store's decision, the next attempt did not succeed",
        "NoSuchFileException");
  }

  @Test
  void aCommandIsCrashedToo(PipelineKit kit) {
    Path definition =
        kit.file(
            "job.yaml",
            "{pipeline: p, owner: o, runtime: command, command: [sh, -c, 'echo 12 >>ledger']}");

    assertFails(
        kit.command(definition.toString())::proveSurvivesCrashes,
        "before the store's decision, the file ledger changed:\n  extra   {line=12}");
  }
}
