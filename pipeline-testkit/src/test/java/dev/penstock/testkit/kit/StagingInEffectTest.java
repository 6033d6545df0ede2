package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.ORDERS;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Effect;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A later attempt skips an effect and starts with nothing staged, so no effect may stage. */
@PipelineTest
class StagingInEffectTest {
  private static final String REFUSAL = "Cannot stage gold.orders inside the effect 'load'";

  @Test
  void askingForTheFolderIsRefused(PipelineKit kit) {
    assertRefused(kit, Jobs.of(kit, run -> CRM.in(run).effect("load", () -> Jobs.write(run, 1))));
  }

  @Test
  void aFolderThatWasFetchedBeforeIsRefused(PipelineKit kit) {
    assertRefused(
        kit,
        Jobs.of(
            kit,
            run -> {
              Path folder = run.output(ORDERS).directory();
              CRM.in(run).effect("load", () -> Files.writeString(folder.resolve("a.csv"), "id\n"));
            }));
  }

  @Test
  void aRefusalThatIsCaughtOnAnotherThreadStillCounts(PipelineKit kit) {
    assertRefused(
        kit,
        Jobs.doing(
            kit,
            run ->
                CRM.in(run)
                    .effect(
                        "load",
                        () -> {
                          FutureTask<Path> task = new FutureTask<>(run.output(ORDERS)::directory);
                          new Thread(task).start();
                          assertThatThrownBy(task::get).hasCauseInstanceOf(PipelineException.class);
                        })));
  }

  @Test
  void aStagedTableThatWasMadeBeforeIsRefused(PipelineKit kit) {
    assertRefused(
        kit,
        appending(
            kit,
            run -> {
              StagedTable staged = StagedTable.of(run, ORDERS, "id");
              CRM.in(run).effect("load", () -> staged.insert(List.of(List.of(1))));
            }));
  }

  @Test
  void aTableNameThatWasFetchedBeforeNeverMovesTheCursorPastItsRows(PipelineKit kit) {
    TestJob job =
        appending(
            kit,
            run -> {
              String table = run.output(ORDERS).table();
              CRM.in(run)
                  .effect("load", () -> kit.sql("db", "INSERT INTO " + table + " VALUES (1)"));
              if (run.context().attempt() == 1) {
                throw new JobFailure(FailureClass.TRANSIENT, "The source is down.");
              }
              run.state().put("cursor", "1");
            });

    assertRefused(kit, job);
    assertThat(job.run()).hasFailed(FailureClass.OUTCOME_UNKNOWN, "it may have landed");
  }

  @Test
  void aJobMayStageAroundItsEffectsAndOnAnotherThreadDuringThem(PipelineKit kit) {
    TestJob job =
        Jobs.of(
            kit,
            run -> {
              Path file = run.output(ORDERS).directory().resolve("orders.csv");
              Jobs.append(file, "id");
              CRM.in(run).effect("read", () -> Files.readString(file));
              CountDownLatch started = new CountDownLatch(1);
              FutureTask<Boolean> writer =
                  new FutureTask<>(
                      () -> {
                        started.await();
                        Jobs.append(file, "1");
                        return true;
                      });
              new Thread(writer).start();
              CRM.in(run)
                  .effect(
                      "mail",
                      () -> {
                        started.countDown();
                        writer.get();
                      });
              Jobs.write(run, "more.csv", "id\n2\n");
            });

    assertThat(job.run()).output(ORDERS).hasRows("id", "1", "2");
  }

  @Test
  void theCrashProofPassesATableThatIsFilledThroughAWrite(PipelineKit kit) {
    appending(
            kit,
            run -> {
              String insert = "INSERT INTO " + run.output(ORDERS).table() + " VALUES (1)";
              JdbcBoundary.of(CRM.in(run), "db")
                  .write(connection -> connection.createStatement().execute(insert));
              run.state().put("cursor", "1");
            })
        .proveSurvivesCrashes();
  }

  @Test
  void theProofsPassAFolderThatIsFilledThroughAWriteAndNoOtherWrite(PipelineKit kit) {
    Job stages = run -> CRM.in(run).write(() -> Jobs.write(run, 1));
    Jobs.of(kit, stages).proveSafeToRerun();
    Jobs.of(kit, stages).proveSurvivesCrashes();

    List<String> paid = new ArrayList<>();
    assertFails(
        Jobs.of(
                kit,
                run -> {
                  stages.run(run);
                  CRM.in(run).write(() -> paid.add("once"));
                })
            ::proveSafeToRerun,
        "the second run made the write to crm");
  }

  private static void assertRefused(PipelineKit kit, TestJob job) {
    assertThat(job.run()).hasFailed(FailureClass.CONFIG_OR_BUG, REFUSAL);
    assertThat(kit.store().effects().list(kit.store().runs().list(1).get(0).runId(), 10))
        .noneMatch(effect -> effect.state() == Effect.State.LANDED);
  }

  private static TestJob appending(PipelineKit kit, Job job) {
    kit.usePostgres(PostgresServer.url("postgres"));
    kit.sql("db", "CREATE TABLE orders (id int)");
    Output table = Output.of(ORDERS).table("db", "orders").append();
    // It has no date, so the crash proof must tell its relaunch from a new increment.
    return kit.job(Definition.builder("orders", "sales").output(table).build(), job);
  }
}
