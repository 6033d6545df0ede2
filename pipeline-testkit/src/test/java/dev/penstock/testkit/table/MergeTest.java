package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.StringReader;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** What a merge does to the rows of a table: its columns, its deletions and its versions. */
class MergeTest extends TableTestBase {
  private static final Output BY_ID = TableFixture.existing(ASSET).merge("id");
  private static final Output VERSIONED = BY_ID.versionColumn("rev");

  MergeTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void createTable() {
    warehouse.execute(
        """
        CREATE TABLE gold_orders (id int PRIMARY KEY, name text, note text, rev int,
          created_at timestamptz NOT NULL DEFAULT clock_timestamp());
        INSERT INTO gold_orders VALUES (1, 'a', 'kept', NULL, '2020-01-01Z')
        """);
  }

  @Test
  void onlyTheColumnsOfAStagedTableChange() {
    assertExit(merge(BY_ID, 1, stages("id,name", "1,b", "2,c")), ExitCode.OK);

    assertThat(table()).containsExactly("1,b,kept,old", "2,c");
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void onlyTheColumnsOfTheDefinitionChangeAndOthersFillNewRows() {
    Job job = sql("INSERT INTO $rows VALUES (1, 'b', 'lost'), (2, 'c', 'new')");

    assertExit(merge(BY_ID.columns("ID", "name"), 1, job), ExitCode.OK);

    assertThat(table()).containsExactly("1,b,kept,old", "2,c,new");
  }

  @Test
  void copyNeedsNoColumnList() {
    Job copies =
        run -> {
          RunOutput output = run.output(ASSET);
          try (Connection connection = output.dataSource().getConnection()) {
            connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                    "COPY " + output.table() + " FROM STDIN CSV",
                    new StringReader("1,b,set,2,2026-01-01\n"));
          }
        };

    assertExit(merge(BY_ID, 1, copies), ExitCode.OK);

    assertThat(table()).containsExactly("1,b,set,2");
  }

  @Test
  void theColumnsAndTheVersionColumnMayChangeBetweenPublications() {
    merge(BY_ID.columns("id", "name"), 1, stages("id,name", "1,b"));

    assertExit(
        merge(VERSIONED.columns("id", "note", "rev"), 2, stages("id,note,rev", "1,x,1")),
        ExitCode.OK);

    assertThat(table()).containsExactly("1,b,x,1,old");
  }

  @Test
  void anotherWorkerAppliesTheSameColumnsAndDeletions() {
    warehouse.execute("INSERT INTO gold_orders (id) VALUES (2)");
    assertThatThrownBy(
            () ->
                dyingAfter("decide")
                    .execute(
                        request(merging(BY_ID), 1).build(),
                        both(stages("id,name", "1,b"), deletes("2"))))
        .hasMessage("died");

    assertExit(merge(BY_ID, 1, run -> {}), ExitCode.OK);

    assertThat(table()).containsExactly("1,b,kept,old");
  }

  @Test
  void aRequiredColumnMayBeLeftOutForExistingRowsOnly() {
    warehouse.execute("ALTER TABLE gold_orders ALTER note SET NOT NULL");

    assertExit(merge(BY_ID, 1, stages("id,name", "1,b")), ExitCode.OK);
    assertExit(
        merge(BY_ID.columns("id", "name"), 2, sql("INSERT INTO $rows (id, name) VALUES (1, 'c')")),
        ExitCode.OK);
    assertThat(merge(BY_ID, 3, stages("id,name", "1,d", "2,e")).summary()).contains("23502");

    assertThat(table()).containsExactly("1,c,kept,old");
  }

  @Test
  void theContractSeesTheValuesThatStay() {
    Output checked = BY_ID.contractText(contractWith("{name: note, required: true}"));

    assertExit(merge(checked, 1, stages("id,name", "1,b")), ExitCode.OK);
    assertThat(merge(checked, 2, stages("id,name", "2,c")).summary())
        .contains("FAILED note_required");

    assertThat(table()).containsExactly("1,b,kept,old");
  }

  @Test
  void stagedTablesThatDisagreeOnTheColumnsAreRefused() {
    Job mixed = both(stages("id,name", "1,b"), stages("id,note,name", "2,x,c"));

    assertThat(merge(BY_ID, 1, mixed).summary())
        .contains("a merge sets the same ones in every row");
    assertThat(merge(BY_ID.columns("id", "name", "note"), 2, mixed).summary())
        .contains("has the merge set 'note'");
    assertThat(merge(VERSIONED, 3, mixed).summary()).contains("has the merge set 'rev'");
    assertThat(table()).containsExactly("1,a,kept,old");
    assertThat(leftovers()).isEmpty();

    assertExit(merge(BY_ID.columns("id", "name"), 4, mixed), ExitCode.OK);
    assertThat(table()).containsExactly("1,b,kept,old", "2,c,x");
  }

  @Test
  void whatSqlAddsToTheRowsOfAStagedTableIsMergedToo() {
    Job job = both(stages("id,name", "1,b"), sql("UPDATE $rows SET note = 'set'"));
    warehouse.execute("ALTER TABLE gold_orders DROP created_at");

    assertExit(merge(BY_ID, 1, job), ExitCode.OK);

    assertThat(rows()).containsExactly("1,set");
  }

  @Test
  void deletionsComeFromJavaFromSqlAndFromACommand() {
    merge(BY_ID, 1, stages("id,name", "2,b", "3,c", "4,d"));

    assertExit(merge(BY_ID, 2, deletes("1", "1", "99")), ExitCode.OK);
    assertExit(merge(BY_ID, 3, sql("INSERT INTO $deletions VALUES (2)")), ExitCode.OK);
    assertThat(table()).containsExactly("3,c", "4,d");

    Definition command =
        yaml(
            """
            pipeline: orders
            command: [sh, -c, 'echo "$PIPELINE_DELETIONS_TABLE" "$PIPELINE_DELETIONS_GOLD_ORDERS" >names']
            outputs: [{asset: gold.orders, table: gold_orders, connection: warehouse, mode: merge, keys: [id]}]
            """);
    Job withCommand =
        run -> {
          new CommandJob(folder, List.of(), true).run(run);
          String[] names = Files.readString(folder.resolve("names")).strip().split(" ", -1);
          assertThat(names).containsOnly(run.output(ASSET).deletionsTable()).hasSize(2);
          warehouse.execute("INSERT INTO " + names[0] + " VALUES (3)");
        };
    assertExit(run(command, 4, withCommand), ExitCode.OK);
    assertThat(table()).containsExactly("4,d");
    assertThat(leftovers()).isEmpty();
  }

  @Test
  void changesWithNoClearMeaningFailTheRun() {
    assertThat(merge(BY_ID, 1, both(stages("id,name", "1,b"), deletes("1"))).summary())
        .contains("BAD_DATA", "both staged and deleted in 1 row");
    assertThat(merge(VERSIONED, 2, sql("INSERT INTO $rows (id) VALUES (1)")).summary())
        .contains("BAD_DATA", "the version_column [rev] is null in 1 row");
    assertThat(merge(VERSIONED, 3, sql("INSERT INTO $deletions (id) VALUES (1)")).summary())
        .contains("BAD_DATA", "its deletions have a null in [id, rev]");
    assertThat(merge(VERSIONED, 4, deletes("1")).summary())
        .contains("each must have 2 values, for id, rev");
    assertThat(table()).containsExactly("1,a,kept,old");
  }

  @Test
  void onlyAMergeTakesDeletions() {
    assertThat(merge(TableFixture.existing(ASSET).append(), 1, deletes("1")).summary())
        .contains("only a PostgreSQL table with mode merge");
  }

  @Test
  void theHigherVersionStays() {
    merge(VERSIONED, 5, stages("id,name,rev", "1,new,5", "2,new,5", "3,new,5"));

    assertExit(
        merge(VERSIONED, 2, stages("id,name,rev", "1,late,2", "2,tie,5", "3,next,10", "4,late,2")),
        ExitCode.OK);

    assertThat(table()).containsExactly("1,new,kept,5,old", "2,tie,5", "3,next,10", "4,late,2");
  }

  @Test
  void aDeletionCountsAtItsVersionAndIsRemembered() {
    merge(VERSIONED, 1, stages("id,name,rev", "1,a,5", "2,a,5", "3,a,5"));

    assertExit(merge(VERSIONED, 2, deletes("1,4", "2,5", "3,7", "3,6", "4,7")), ExitCode.OK);
    assertExit(merge(VERSIONED, 3, deletes("4,1")), ExitCode.OK);
    assertThat(table()).containsExactly("1,a,kept,5,old");

    assertExit(
        merge(VERSIONED, 4, stages("id,name,rev", "2,back,6", "3,late,7", "4,late,6")),
        ExitCode.OK);
    assertThat(table()).containsExactly("1,a,kept,5,old", "2,back,6");
  }

  @Test
  void aKeyThatIsBothStagedAndDeletedEndsAsItsVersionsSay() {
    Job job =
        both(
            stages("id,name,rev", "1,again,3", "2,gone,2", "3,gone,1"),
            deletes("1,2", "2,2", "3,2"));

    assertExit(merge(VERSIONED, 1, job), ExitCode.OK);

    assertThat(table()).containsExactly("1,again,3");
  }

  @Test
  void columnsOfAnyTypeKeepTheirDefaultsInNewRows() {
    warehouse.execute(
        """
        CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN score AS int DEFAULT 7;
        CREATE DOMAIN code AS varchar(3) CHECK (VALUE <> 'x');
        ALTER TABLE gold_orders ADD a mood DEFAULT 'calm', ADD b score, ADD c char(3) DEFAULT 'xyz',
          ADD d int[] DEFAULT '{1,2}', ADD e json, ADD f bit(3), ADD g numeric(4, 1) DEFAULT 1,
          ADD h varchar(9) DEFAULT '{fn %s''', ADD i code, ADD j mood, ADD k boolean DEFAULT false
        """);

    assertExit(merge(BY_ID, 1, sql("INSERT INTO $rows (id) VALUES (2)")), ExitCode.OK);

    assertThat(
            warehouse.query(
                "SELECT DISTINCT concat_ws(' ', a, b, c, d, e, f, g, h, i, j, k) FROM gold_orders"))
        .containsExactly("calm 7 xyz {1,2} 1.0 {fn %s' f");
  }

  private RunResult merge(Output output, int day, Job job) {
    return run(merging(output), day, job);
  }

  private static Definition.Builder merging(Output output) {
    return pipeline("orders").output(output);
  }

  private List<String> table() {
    return warehouse.query(
        "SELECT concat_ws(',', id, name, note, rev, CASE WHEN created_at < '2021-01-01' THEN 'old' END) FROM gold_orders ORDER BY id");
  }

  private List<String> leftovers() {
    return warehouse.query(
        "SELECT relname FROM pg_class WHERE relnamespace = to_regnamespace(current_schema()) AND relname ~ '^pipeline_(stage|sealed|deletions|count)_[0-9a-f]{24}'");
  }
}
