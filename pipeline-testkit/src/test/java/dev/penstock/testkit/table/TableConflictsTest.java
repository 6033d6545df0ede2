package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Increments that the gate blocks because of the rows that the table already has. */
class TableConflictsTest extends TableTestBase {
  private static final Output APPEND = TableFixture.existing(ASSET).append();
  private static final Output MERGE = TableFixture.existing(ASSET).merge("id");
  private static final String UNIQUE_NOTE =
      contractWith("{name: id, primaryKey: true}, {name: note, unique: true}");

  TableConflictsTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void createTable() {
    warehouse.execute(
        """
        CREATE TABLE gold_orders (id int, note text, rev int);
        INSERT INTO gold_orders VALUES (1, 'a', 5), (2, 'b', 5)
        """);
  }

  @Test
  void columnsThatSqlLeavesOutAreNotWiped() {
    warehouse.execute(
        "ALTER TABLE gold_orders ADD created_at timestamptz DEFAULT clock_timestamp()");
    Job job = sql("INSERT INTO $rows (id, rev) VALUES (1, 6), (3, 6)");

    assertBlocked(
        launch(MERGE, 1, job),
        "_merge_columns",
        "wipe note, created_at in 1 existing row",
        "'columns'");
    assertExit(launch(MERGE.columns("id", "rev"), 2, job), ExitCode.OK);

    assertThat(warehouse.query("SELECT concat_ws(',', id, note, rev) FROM gold_orders ORDER BY id"))
        .containsExactly("1,a,6", "2,b,5", "3,6");
  }

  @Test
  void aVersionColumnThatIsNotFilledYetLetsNoOlderRowWin() {
    launch(MERGE.columns("id", "note"), 5, sql("INSERT INTO $rows (id, note) VALUES (3, 'new')"));

    assertBlocked(
        launch(MERGE.versionColumn("rev"), 2, sql("INSERT INTO $rows VALUES (3, 'old', 2)")),
        "_merge_order",
        "fill it");
  }

  @Test
  void watchingTheColumnsLeavesLastvalAlone() {
    warehouse.execute("CREATE SEQUENCE ids START 501");

    launch(
        MERGE,
        1,
        sql("INSERT INTO $rows (id) VALUES (nextval('ids')); UPDATE $rows SET note = lastval()"));

    assertThat(warehouse.query("SELECT note FROM gold_orders WHERE id = 501"))
        .containsExactly("501");
  }

  @Test
  void aMergeWorksInADatabaseThatPublishesAllItsTables() {
    String database = "published_" + System.nanoTime();
    PostgresServer.execute("postgres", "CREATE DATABASE " + database);
    PostgresServer.execute(
        database,
        "CREATE TABLE gold_orders (id int PRIMARY KEY, note text, rev int); CREATE PUBLICATION everything FOR ALL TABLES");
    variables.put("PIPELINE_CONNECTION_WAREHOUSE", PostgresServer.url(database));
    runtime = runtime(store).build();

    assertExit(launch(MERGE, 1, stages("id,rev", "1,6")), ExitCode.OK);
  }

  @Test
  void aColumnThatOnlySomeRowsLeaveOutOrThatIsAllNullIsNotWiped() {
    Job some =
        sql("INSERT INTO $rows VALUES (1, 'x', 6); INSERT INTO $rows (id, rev) VALUES (2, 6)");

    assertBlocked(launch(MERGE, 1, some), "wipe note in 1 existing row");
    assertBlocked(launch(MERGE, 2, sql("INSERT INTO $rows VALUES (1, NULL, 6)")), "wipe note");
    assertBlocked(
        launch(
            MERGE, 3, both(stages("id,rev", "1,6"), sql("INSERT INTO $rows VALUES (2, 'x', 6)"))),
        "wipe note in 1 existing row");
  }

  @Test
  void nullsAndDefaultsThatTheJobMeantArePublished() {
    warehouse.execute("ALTER TABLE gold_orders ADD seen timestamptz DEFAULT now()");

    assertExit(
        launch(MERGE, 1, sql("INSERT INTO $rows VALUES (1, NULL, 6, now()), (2, 'x', 6, now())")),
        ExitCode.OK);
    assertExit(
        launch(MERGE.columns("id", "note"), 2, sql("INSERT INTO $rows VALUES (2, NULL)")),
        ExitCode.OK);
    assertExit(launch(MERGE, 3, sql("INSERT INTO $rows (id) VALUES (3)")), ExitCode.OK);

    assertThat(warehouse.query("SELECT count(*) || ',' || count(note) FROM gold_orders"))
        .containsExactly("3,0");
  }

  @Test
  void anEarlierDateIsPublishedOnlyIfItChangesNoRow() {
    warehouse.execute("ALTER TABLE gold_orders ADD extra json DEFAULT '{}'");
    launch(MERGE, 5, stages("id,note", "1,new"));

    assertBlocked(
        launch(MERGE, 2, stages("id,note", "1,old")),
        "_merge_order",
        "1 existing row",
        "version_column");
    assertBlocked(launch(MERGE, 3, deletes("2", "9")), "_merge_order", "1 existing row");
    assertExit(
        launch(MERGE, 4, both(stages("id,note,extra", "1,new,{}", "3,c,{}"), deletes("9"))),
        ExitCode.OK);

    assertThat(rows()).containsExactly("1,new", "2,b", "3,c");
  }

  @Test
  void anAppendMayNotRepeatAPrimaryKey() {
    Output checked = APPEND.contractText(UNIQUE_NOTE);

    assertBlocked(
        launch(checked, 1, stages("id,note", "1,x", "3,y")),
        "primary_key",
        "1 staged row would repeat the id");
    assertExit(launch(checked, 2, stages("id,note", "3,y")), ExitCode.OK);

    assertThat(rows()).containsExactly("1,a", "2,b", "3,y");
  }

  @Test
  void aMergeMayNotBreakAUniqueColumn() {
    Output checked = MERGE.contractText(UNIQUE_NOTE);

    assertBlocked(launch(checked, 1, stages("id,note", "3,a")), "note_unique");
    assertBlocked(launch(checked, 2, stages("id,note", "2,a")), "note_unique");
    assertExit(launch(checked, 3, stages("id,note", "1,b", "2,a")), ExitCode.OK);
    assertExit(launch(checked, 4, both(stages("id,note", "3,a"), deletes("2"))), ExitCode.OK);

    assertThat(rows()).containsExactly("1,b", "3,a");
  }

  @Test
  void aChangeThatLosesToAHigherVersionNeitherFreesAValueNorTakesOne() {
    Output checked = MERGE.versionColumn("rev").contractText(UNIQUE_NOTE);

    assertBlocked(launch(checked, 1, stages("id,note,rev", "1,x,4", "3,a,6")), "note_unique");
    assertBlocked(
        launch(checked, 2, both(stages("id,note,rev", "3,a,6"), deletes("1,4"))), "note_unique");
    assertExit(launch(checked, 3, stages("id,note,rev", "2,a,4")), ExitCode.OK);

    assertThat(rows()).containsExactly("1,a", "2,b");
  }

  @Test
  void nullsAndTolerancesCountAsTheyDoInTheContract() {
    warehouse.execute("INSERT INTO gold_orders VALUES (3, NULL, 5), (4, NULL, NULL)");
    String rules =
        "{name: id, quality: [{metric: duplicateValues, mustBeLessThan: 1, unit: percent}]}, {name: note}, {name: rev}], quality: [{id: pair, metric: duplicateValues, mustBe: 0, arguments: {properties: [note, rev]}}";
    Output checked = APPEND.contractText(contractWith(rules));

    assertBlocked(
        launch(checked, 1, stages("id,rev", "5,5")), "pair", "would repeat the note, rev");
    assertExit(launch(checked, 2, stages("id", "1")), ExitCode.OK);
  }

  private RunResult launch(Output output, int day, Job job) {
    return run(pipeline("orders").output(output), day, job);
  }

  private static void assertBlocked(RunResult result, String... words) {
    assertExit(result, ExitCode.BLOCKED);
    assertThat(result.summary()).contains(words);
  }
}
