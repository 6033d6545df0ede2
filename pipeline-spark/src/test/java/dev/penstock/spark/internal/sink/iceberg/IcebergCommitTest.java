package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.store.Publication;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.SparkAssets;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Test;

/** What happens to a table between the store's decision and the commit. */
class IcebergCommitTest extends OnIceberg {
  @Test
  void anotherWritersCommitSurvivesAndSoDoesOurs() {
    WatchedCatalog.onNextCommit(
        commit -> {
          otherWriterAdds(row(9, 1, "theirs"));
          commit.run();
        });

    published(producing(orders().partitionKey("day")), DAY, stages(row(3, 1, "ours")));

    assertThat(rows()).containsExactlyInAnyOrder(row(3, 1, "ours"), row(9, 1, "theirs"));
  }

  @Test
  void aMergeSurvivesCompactionAndExpiryBeforeItAndExpiryAfterIt() {
    Definition.Builder merging = producing(orders().merge("id"));
    published(merging, DAY, stages(row(3, 1, "old"), row(3, 2, "old")));
    otherWriterAdds(row(3, 3, "theirs"));
    WatchedCatalog.onNextCommit(
        commit -> {
          var compacted =
              SparkActions.get(spark)
                  .rewriteDataFiles(Lake.table(table()))
                  .option("rewrite-all", "true")
                  .execute();
          assertThat(compacted.rewrittenDataFilesCount()).isEqualTo(2);
          expireSnapshots();
          commit.run();
        });

    published(
        merging,
        DAY,
        run -> SparkAssets.write(run, ASSET, FilesFixture.frame(List.of(row(4, 1, "moved")))));
    expireSnapshots();

    assertThat(FilesFixture.lines(spark.table(table())))
        .containsExactlyInAnyOrder(row(4, 1, "moved"), row(3, 2, "old"), row(3, 3, "theirs"));
  }

  @Test
  void rowsThatAMergeReplacedStayGoneWhenDanglingDeletesAreRemoved() {
    Definition.Builder merging = producing(orders().merge("id"));
    otherWriterAdds(row(3, 1, "old"), row(4, 2, "other"));
    published(merging, DAY, stages(row(4, 1, "new")));

    var compacted =
        SparkActions.get(spark)
            .rewriteDataFiles(Lake.table(table()))
            .option("min-input-files", "2")
            .option("remove-dangling-deletes", "true")
            .execute();

    assertThat(compacted.rewrittenDataFilesCount()).as("of one partition").isEqualTo(2);
    assertThat(rows()).containsExactlyInAnyOrder(row(4, 1, "new"), row(4, 2, "other"));
  }

  @Test
  void aCommitOfUnknownOutcomeIsSettledByTheMarker() {
    Definition.Builder appending = producing(orders().append());
    for (boolean landed : List.of(true, false)) {
      WatchedCatalog.onNextCommit(
          commit -> {
            if (landed) {
              commit.run();
            }
            throw new CommitStateUnknownException(new IOException("no answer"));
          });
      published(appending, DAY, stages(row(3, 1, "landed " + landed)));
    }

    assertThat(rows())
        .containsExactlyInAnyOrder(row(3, 1, "landed true"), row(3, 1, "landed false"));
  }

  @Test
  void aWorkerThatWakesInsideItsCommitAddsNothingAgain() {
    Definition.Builder appending = producing(orders().append());
    WatchedCatalog.onNextCommit(
        commit -> {
          published(appending, DAY, stages(row(3, 2, "after " + runtime.recover().size())));
          commit.run();
        });

    published(appending, DAY, stages(row(3, 1, "once")));

    assertThat(rows()).containsExactlyInAnyOrder(row(3, 1, "once"), row(3, 2, "after 1"));
  }

  @Test
  void aPublicationThatLostItsRowsIsVoidAndLeavesTheStateAlone() {
    Definition.Builder appending = producing(orders().append());
    WatchedCatalog.onNextCommit(
        commit -> {
          Lake.table(table())
              .manageSnapshots()
              .removeTag(Lake.refs(table(), SinkRefs.SEALED).get(0))
              .commit();
          commit.run();
        });
    Job counting =
        run -> {
          String cursor = run.state().get("cursor").orElse("none");
          run.state().put("cursor", "moved");
          stages(row(3, 1, cursor)).run(run);
        };

    RunResult lost = run(appending, DAY, counting);

    assertThat(lost.run().publication()).isEqualTo(Publication.VOID);
    assertThat(lost.summary()).contains("was dropped or moved");
    assertThat(rows()).isEmpty();
    published(appending, DAY, counting);
    published(appending, DAY, counting);
    assertThat(rows()).containsExactlyInAnyOrder(row(3, 1, "none"), row(3, 1, "moved"));
  }

  @Test
  void aBranchThatWasDroppedAndWrittenAgainIsNotPublished() {
    Definition.Builder appending = producing(orders().append());
    otherWriterAdds(row(3, 1, "theirs"));

    RunResult result =
        run(
            appending,
            DAY,
            run -> {
              stages(row(3, 2, "lost")).run(run);
              Lake.table(table())
                  .manageSnapshots()
                  .removeBranch(Lake.refs(table(), SinkRefs.STAGE).get(0))
                  .commit();
              stages(row(3, 3, "rest")).run(run);
            });

    assertThat(result.summary()).contains("was dropped during the run");
    assertThat(rows()).containsExactly(row(3, 1, "theirs"));
    assertThat(Lake.refs(table(), "penstock")).isEmpty();
  }

  @Test
  void recoveryWithoutSparkSaysWhatToDoAndTheNextLaunchFinishes() {
    RunRequest request = RunRequest.builder(producing(orders()).build()).date(DAY).build();
    WatchedCatalog.onNextCommit(
        commit -> {
          throw new ForbiddenException("the token has run out");
        });
    assertThat(runtime.execute(request, stages(row(3, 1, "kept"))).exitCode())
        .isEqualTo(ExitCode.RETRYABLE);
    DefaultPipelineRuntime command =
        new DefaultPipelineRuntime(
            RuntimeStore.of(store),
            new WorkerSite(
                folder,
                Map.of(),
                new WorkerIdentity(
                    "command", Optional.empty(), Optional.empty(), Optional.empty(), "default")),
            new WorkerPlugins(
                Map.of(),
                new InstalledChecks(List.of()),
                List.of(),
                new NamedConnections(Map.of(), Map.of())),
            new SimpleMeterRegistry());

    assertThatThrownBy(command::recover)
        .hasMessageContaining("launch the pipeline's Spark job again");

    expireSnapshots();
    assertThat(runtime.execute(request, stages()).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(rows()).containsExactly(row(3, 1, "kept"));
  }
}
