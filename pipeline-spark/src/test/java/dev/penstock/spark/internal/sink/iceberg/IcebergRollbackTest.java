package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.spark.SparkAssets;
import java.time.LocalDate;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Test;

/** What follows when somebody sets main back, and what must not be taken for that. */
class IcebergRollbackTest extends OnIceberg {
  /** Adds the row after its cursor. */
  private static final Job COUNTING =
      run -> {
        int next = run.state().get("cursor").map(Integer::parseInt).orElse(0) + 1;
        run.state().put("cursor", Integer.toString(next));
        stages(row(1, next, "counted")).run(run);
      };

  @Test
  void launchesAndReadersStopUntilEveryUndonePartitionIsReprocessed() {
    Definition.Builder daily = producing(orders().partitionKey("day"));
    published(daily, day(1), stages(row(1, 1, "kept")));
    long first = head();
    published(daily, day(2), stages(row(2, 1, "undone")));
    published(daily, day(3), stages(row(3, 1, "undone")));
    rollBackTo(first);
    otherWriterAdds(row(9, 1, "theirs"));

    assertStopped(run(daily, day(4), stages(row(4, 1, "early"))));
    reprocess(daily, day(2), stages(row(2, 1, "again")));
    otherWriterAdds(row(9, 2, "theirs"));
    expireSnapshots();

    assertStopped(run(pipeline("reader").input(Input.of(ASSET)), day(3), run -> {}));
    assertThat(read(Input.of(ASSET), ASSET, day(2))).containsExactly(row(2, 1, "again"));
    reprocess(daily, day(3), stages(row(3, 1, "again")));
    published(daily, day(4), stages(row(4, 1, "next")));
  }

  @Test
  void aReaderThatHasPassedItsLaunchIsStoppedAtTheRead() {
    Definition.Builder replacing = producing(orders());
    otherWriterAdds(row(9, 9, "theirs"));
    long before = head();
    published(replacing, DAY, stages(row(3, 1, "undone")));

    assertStopped(
        run(
            pipeline("reader").input(Input.of(ASSET)),
            DAY,
            run -> {
              rollBackTo(before);
              SparkAssets.read(run, spark, ASSET).count();
            }));
  }

  @Test
  void reprocessingGoesOnFromTheCursorOfTheRowsThatMainHas() {
    Definition.Builder appending = producing(orders().append());
    otherWriterAdds(row(9, 9, "theirs"));
    long before = head();
    published(appending, day(1), COUNTING);
    long first = head();
    published(appending, day(2), COUNTING);
    rollBackTo(first);

    assertStopped(run(appending, day(3), COUNTING));
    reprocess(appending, day(2), COUNTING);
    assertThat(rows())
        .containsExactlyInAnyOrder(row(9, 9, "theirs"), row(1, 1, "counted"), row(1, 2, "counted"));

    rollBackTo(before);
    reprocess(appending, day(2), COUNTING);
    assertThat(rows()).containsExactlyInAnyOrder(row(9, 9, "theirs"), row(1, 1, "counted"));
  }

  @Test
  void aRollbackWhoseCursorHasExpiredIsReprocessedOnlyFromTheStart() {
    Definition.Builder appending = producing(orders().append());
    undoSecondDayWithTheFirstExpired(appending, COUNTING);

    assertThatThrownBy(() -> reprocess(appending, day(2), COUNTING))
        .hasMessageContainingAll("rolled back", "delete all its rows");
    spark.sql("REFRESH TABLE " + table());
    spark.sql("DELETE FROM " + table());
    reprocess(appending, day(2), COUNTING);

    assertThat(rows()).containsExactly(row(1, 1, "counted"));
  }

  @Test
  void anAppendByDateIsNotToldThatItHasTheRowsThatWereUndone() {
    Definition.Builder appending = producing(orders().append());
    Job job = stages(row(1, 1, "dated"));
    undoSecondDayWithTheFirstExpired(appending, job);

    assertThatThrownBy(() -> reprocess(appending, day(2), job))
        .hasMessageContainingAll("rolled back", "date by date");
  }

  @Test
  void aMergeByDateNeedsNoCursorToBeReprocessed() {
    Definition.Builder merging = producing(orders().merge("id"));
    Job byDate = run -> stages(row(1, run.context().date().getDayOfMonth(), "dated")).run(run);
    undoSecondDayWithTheFirstExpired(merging, byDate);

    reprocess(merging, day(2), byDate);

    assertThat(rows())
        .containsExactlyInAnyOrder(row(1, 1, "dated"), row(1, 2, "dated"), row(9, 9, "theirs"));
  }

  @Test
  void reprocessingFillsATableThatWasMadeAnewFromTheStart() {
    Definition.Builder appending = producing(orders().append());
    published(appending, day(1), COUNTING);
    spark.sql("DROP TABLE " + table());
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of());

    reprocess(appending, day(1), COUNTING);

    assertThat(rows()).containsExactly(row(1, 1, "counted"));
  }

  @Test
  void anIncrementThatWasStagedBeforeARollbackIsNotApplied() {
    Definition.Builder appending = producing(orders().append());
    published(appending, day(1), COUNTING);
    long first = head();
    published(appending, day(2), COUNTING);
    WatchedCatalog.onNextCommit(
        commit -> {
          rollBackTo(first);
          commit.run();
        });

    assertThat(run(appending, day(3), COUNTING).summary()).contains(SealedIncrement.ROLLED_BACK);

    assertStopped(run(appending, day(4), COUNTING));
    assertThat(rows()).containsExactly(row(1, 1, "counted"));
  }

  @Test
  void aDeletionThatWasRolledBackIsForgotten() {
    Definition.Builder merging = producing(orders().merge("id").versionColumn("day"));
    published(merging, day(1), stages(row(1, 1, "kept")));
    long first = head();
    published(
        merging,
        day(2),
        run -> SparkAssets.delete(run, ASSET, spark.sql("SELECT 2 id, date'2026-07-09' day")));
    rollBackTo(first);

    reprocess(merging, day(2), stages(row(2, 2, "meant")));

    assertThat(rows()).containsExactlyInAnyOrder(row(1, 1, "kept"), row(2, 2, "meant"));
  }

  @Test
  void maintenanceAndOtherWritersAndTheirRollbacksStopNothing() {
    Lake.create(table(), Lake.ORDERS, Lake.BY_DAY, Map.of("format-version", "1"));
    Definition.Builder appending = producing(orders().append());
    published(appending, day(1), COUNTING);
    long ours = head();
    otherWriterAdds(row(1, 8, "mistaken"));
    rollBackTo(ours);
    otherWriterAdds(row(1, 9, "theirs"));
    var unused =
        SparkActions.get(spark)
            .rewriteDataFiles(Lake.table(table()))
            .option("rewrite-all", "true")
            .execute();
    expireSnapshots();

    published(appending, day(2), COUNTING);

    assertThat(rows())
        .containsExactlyInAnyOrder(row(1, 1, "counted"), row(1, 2, "counted"), row(1, 9, "theirs"));
    Lake.table(table()).manageSnapshots().setCurrentSnapshot(ours).commit();
    assertStopped(run(appending, day(3), COUNTING));
  }

  /** With no key of its own, so that a day can be reprocessed. */
  @Override
  protected RunResult run(Definition.Builder definition, LocalDate day, Job job) {
    return runtime.execute(RunRequest.builder(definition.build()).date(day).build(), job);
  }

  private void undoSecondDayWithTheFirstExpired(Definition.Builder definition, Job job) {
    published(definition, day(1), job);
    long first = head();
    otherWriterAdds(row(9, 9, "theirs"));
    long theirs = head();
    published(definition, day(2), job);
    Table table = Lake.table(table());
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.snapshotId() == first) {
                table.manageSnapshots().removeTag(name).commit();
              }
            });
    table.expireSnapshots().expireSnapshotId(first).commit();
    rollBackTo(theirs);
  }

  private static LocalDate day(int day) {
    return DAY.withDayOfMonth(day);
  }

  private long head() {
    return Lake.table(table()).currentSnapshot().snapshotId();
  }

  private void rollBackTo(long snapshot) {
    Lake.table(table()).manageSnapshots().rollbackTo(snapshot).commit();
  }

  private void reprocess(Definition.Builder definition, LocalDate day, Job job) {
    RunResult result =
        runtime.execute(
            RunRequest.builder(definition.build()).date(day).reprocess("rolled back").build(), job);
    assertThat(result.exitCode()).withFailMessage(result::summary).isEqualTo(ExitCode.OK);
  }

  private static void assertStopped(RunResult result) {
    assertThat(result.summary()).contains("CONFLICT", "rolled back", "--reprocess");
  }
}
