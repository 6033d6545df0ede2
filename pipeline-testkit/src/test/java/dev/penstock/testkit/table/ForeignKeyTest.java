package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that refer to each other, within a run and across its edge. */
class ForeignKeyTest extends TableTestBase {
  private static final Output PARENTS = TableFixture.existing("parents");
  private static final Output CHILDREN = TableFixture.existing("children");
  private static final Pattern STAGED = Pattern.compile("\\$(-?)(\\w+)");

  private boolean jobRan;

  ForeignKeyTest() {
    super(SqliteFixture::new);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ON DELETE CASCADE",
        "ON DELETE SET NULL",
        "ON DELETE SET DEFAULT",
        "ON DELETE RESTRICT",
        "ON DELETE CASCADE INITIALLY DEFERRED"
      })
  void aParentAndItsChildAreReplacedTogetherInEitherOrder(String action) {
    family(action);
    String job =
        "INSERT INTO $parents VALUES (2), (3); INSERT INTO $children VALUES (7, 2), (8, 3)";

    assertExit(launch(1, job, CHILDREN, PARENTS), ExitCode.OK);
    assertExit(launch(2, job, PARENTS, CHILDREN), ExitCode.OK);

    assertThat(children()).containsExactly("7>2", "8>3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CASCADE", "SET NULL", "SET DEFAULT"})
  void aReplaceThatWouldSpreadToAnotherTableIsRefusedBeforeTheJob(String action) {
    family("ON DELETE " + action);

    for (RunResult result :
        List.of(launch(1, "", PARENTS), launch(2, "", PARENTS, CHILDREN.append()))) {
      assertExit(result, ExitCode.FAILED);
      assertThat(result.summary())
          .contains(
              "the foreign key to_parent is ON DELETE " + action,
              "would change children, which this run does not replace");
    }
    assertThat(jobRan).isFalse();
    assertThat(children()).containsExactly("1>1", "2>2");
  }

  @Test
  void aCascadeThatIsAddedWhileTheJobRunsVoidsTheRun() {
    family("");
    RunResult result =
        launch(
            1,
            "INSERT INTO $parents VALUES (1), (2); ALTER TABLE children ADD FOREIGN KEY (parent) REFERENCES parents ON DELETE CASCADE",
            PARENTS);

    assertVoid(result, "would change rows of children");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DEFERRABLE"})
  void aParentIsReplacedAloneAsLongAsTheKeysInUseComeBack(String action) {
    family(action);

    assertVoid(launch(1, "INSERT INTO $parents VALUES (1)", PARENTS), "23503");
    assertExit(launch(2, "INSERT INTO $parents VALUES (1), (2), (3)", PARENTS), ExitCode.OK);

    assertThat(warehouse.query("SELECT id FROM parents ORDER BY 1")).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE RESTRICT"})
  void tablesThatReferToEachOtherAreReplacedTogether(String action) {
    family(action);
    warehouse.execute("ALTER TABLE parents ADD eldest int DEFAULT 1 REFERENCES children " + action);

    assertExit(
        launch(
            1,
            "INSERT INTO $parents (id, eldest) VALUES (2, 7); INSERT INTO $children VALUES (7, 2)",
            PARENTS,
            CHILDREN),
        ExitCode.OK);

    assertThat(children()).containsExactly("7>2");
  }

  @Test
  void aCascadeMayReachTheRunsOwnPartitionsAndNoOther() {
    warehouse.execute(
        """
        CREATE TABLE parents (id int, day date, PRIMARY KEY (id, day)) PARTITION BY HASH (id);
        CREATE TABLE children (id int, parent int, parent_day date, day date,
          FOREIGN KEY (parent, parent_day) REFERENCES parents ON DELETE CASCADE) PARTITION BY RANGE (day);
        CREATE TABLE even PARTITION OF parents FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE odd PARTITION OF parents FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        CREATE TABLE any_day PARTITION OF children DEFAULT
        """);
    Output[] daily = {CHILDREN.partitionKey("day"), PARENTS.partitionKey("day")};
    String job =
        "INSERT INTO $parents VALUES (1, '2026-07-0%1$s'); INSERT INTO $children VALUES (%1$s, 1, '2026-07-0%2$s', '2026-07-0%1$s')";
    launch(1, job.formatted(1, 1), daily);
    assertExit(launch(1, job.formatted(1, 1), daily), ExitCode.OK);
    assertExit(launch(2, job.formatted(2, 1), daily), ExitCode.OK);

    RunResult again = launch(1, job.formatted(1, 1), daily);

    assertThat(again.summary()).contains("would change rows of children");
    assertThat(children()).containsExactly("1>1", "2>1");
  }

  @Test
  void anOutputMayBeOnePartitionOfTheChild() {
    warehouse.execute(
        """
        CREATE TABLE parents (id int PRIMARY KEY);
        CREATE TABLE everyone (id int, parent int REFERENCES parents) PARTITION BY RANGE (id);
        CREATE TABLE children PARTITION OF everyone DEFAULT
        """);
    String job = "INSERT INTO $parents VALUES (%1$s); INSERT INTO $children VALUES (7, %1$s)";

    assertExit(launch(1, job.formatted(1), CHILDREN, PARENTS), ExitCode.OK);
    assertExit(launch(2, job.formatted(2), CHILDREN, PARENTS), ExitCode.OK);

    assertThat(children()).containsExactly("7>2");
  }

  @Test
  void partitionsOfOneRunMayReferToEachOther() {
    warehouse.execute(
        "CREATE TABLE children (id int PRIMARY KEY, parent int REFERENCES children ON DELETE CASCADE, day date)");
    Output window = CHILDREN.partitionKey("day").lastPartitions(2);
    String job = "INSERT INTO $children VALUES (1, 2, '2026-07-01'), (2, 1, '2026-07-02')";

    launch(2, job, window);

    assertExit(launch(2, job, window), ExitCode.OK);
    assertThat(children()).containsExactly("1>2", "2>1");
  }

  @Test
  void appendsGoInWithTheParentsFirst() {
    family("");

    assertExit(
        launch(
            1,
            "INSERT INTO $parents VALUES (3); INSERT INTO $children VALUES (3, 3)",
            CHILDREN.append(),
            PARENTS.append()),
        ExitCode.OK);

    assertThat(children()).containsExactly("1>1", "2>2", "3>3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CASCADE", "SET NULL"})
  void aMergeDeletesOnlyParentsThatNoOtherTableWouldFollow(String action) {
    family("ON DELETE " + action);
    warehouse.execute("INSERT INTO parents VALUES (3)");

    assertExit(launch(1, "INSERT INTO $-parents VALUES (3)", PARENTS.merge("id")), ExitCode.OK);
    assertVoid(
        launch(2, "INSERT INTO $-parents VALUES (1)", PARENTS.merge("id")),
        "the foreign key to_parent is ON DELETE " + action + ", and would change rows of children");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ON DELETE CASCADE", "ON DELETE RESTRICT"})
  void mergesDeleteAParentWithItsChildOrOnceTheChildHasMoved(String action) {
    family(action);
    String job =
        """
        INSERT INTO $-parents VALUES (1), (2); INSERT INTO $parents VALUES (3);
        INSERT INTO $-children VALUES (1); INSERT INTO $children VALUES (2, 3)
        """;

    assertExit(launch(1, job, PARENTS.merge("id"), CHILDREN.merge("id")), ExitCode.OK);

    assertThat(children()).containsExactly("2>3");
    assertThat(warehouse.query("SELECT id FROM parents")).containsExactly("3");
  }

  @Test
  void aMergeMayPointARowAtANewRowOfItsOwnTable() {
    warehouse.execute(
        """
        CREATE TABLE children (id int PRIMARY KEY, parent int REFERENCES children ON DELETE CASCADE);
        INSERT INTO children VALUES (1, 1), (2, 1)
        """);
    String job = "INSERT INTO $-children VALUES (1); INSERT INTO $children VALUES (2, 3), (3, 3)";

    assertExit(launch(1, job, CHILDREN.merge("id")), ExitCode.OK);

    assertThat(children()).containsExactly("2>3", "3>3");
  }

  @Test
  void aMergeDoesNotChangeAKeyThatAnotherTableWouldFollow() {
    warehouse.execute(
        """
        CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE);
        CREATE TABLE children (id int, parent int REFERENCES parents (code) ON UPDATE CASCADE);
        INSERT INTO parents VALUES (1, 1), (2, 2), (3, 3); INSERT INTO children VALUES (1, 1), (2, 2)
        """);

    assertExit(
        launch(1, "INSERT INTO $parents VALUES (1, 1), (3, 9)", PARENTS.merge("id")), ExitCode.OK);
    assertVoid(
        launch(2, "INSERT INTO $parents VALUES (1, 8)", PARENTS.merge("id")), "ON UPDATE CASCADE");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUpdateFollowsKeysOnlyAsFarAsTheRunsOwnTables(boolean notesInRun) {
    warehouse.execute(
        """
        CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE);
        CREATE TABLE children (id int, parent int UNIQUE REFERENCES parents (code) ON UPDATE CASCADE);
        CREATE TABLE notes (about int REFERENCES children (parent) ON UPDATE CASCADE);
        INSERT INTO parents VALUES (1, 1), (2, 2); INSERT INTO children VALUES (1, 1), (2, 2);
        INSERT INTO notes VALUES (1)
        """);
    String job = "INSERT INTO $parents VALUES (1, 8); TABLE $children";

    if (notesInRun) {
      Output notes = TableFixture.existing("notes").append();
      assertExit(
          launch(1, job + "; TABLE $notes", PARENTS.merge("id"), CHILDREN.append(), notes),
          ExitCode.OK);
    } else {
      assertVoid(launch(1, job, PARENTS.merge("id"), CHILDREN.append()), "ON UPDATE CASCADE");
    }

    assertThat(warehouse.query("TABLE notes")).containsExactly(notesInRun ? "8" : "1");
  }

  @ParameterizedTest
  @CsvSource({"CASCADE, 2", "CASCADE, 4", "SET NULL, 4"})
  void aStagedRowIsNotRepointedByAKeyThatItsOwnMergeChanges(String action, int id) {
    warehouse.execute(
        """
        CREATE TABLE children (id int PRIMARY KEY, code int UNIQUE,
          parent int CONSTRAINT to_parent REFERENCES children (code) ON UPDATE %s);
        INSERT INTO children VALUES (1, 1, 1), (2, 2, 2), (3, 5, NULL)
        """
            .formatted(action));
    String job = "INSERT INTO $children VALUES (3, 6, NULL), (9, 5, NULL), (%1$s, %1$s, 5)";

    RunResult result = launch(1, job.formatted(id), CHILDREN.merge("id"));

    assertThat(children()).containsExactly("1>1", "2>2", "3>");
    assertThat(result.run().publication()).isEqualTo(Publication.VOID);
    assertThat(result.summary())
        .contains("to_parent is ON UPDATE " + action, "would change staged rows of children");
  }

  @Test
  void aMergeMayChangeAKeyThatItsStagedRowsFollowOrLeaveOut() {
    warehouse.execute(
        """
        CREATE TABLE children (id int PRIMARY KEY, code int UNIQUE,
          parent int REFERENCES children (code) ON UPDATE CASCADE);
        INSERT INTO children VALUES (1, 1, 1), (2, 2, 1), (3, 3, 1)
        """);
    Output merge = CHILDREN.merge("id");

    assertExit(launch(1, "INSERT INTO $children VALUES (1, 8, 8), (2, 2, 3)", merge), ExitCode.OK);
    assertThat(children()).containsExactly("1>8", "2>3", "3>8");

    String codes = "INSERT INTO $children (id, code) VALUES (1, 9), (3, 3)";
    assertExit(launch(2, codes, merge.columns("id", "code")), ExitCode.OK);
    assertThat(children()).containsExactly("1>9", "2>3", "3>9");
  }

  @Test
  void aStagedRowIsNotRepointedThroughACircleOfTables() {
    warehouse.execute(
        """
        CREATE TABLE parents (id int PRIMARY KEY, code int UNIQUE, eldest int);
        CREATE TABLE links (code int UNIQUE REFERENCES parents (code) ON UPDATE CASCADE);
        CREATE TABLE children (id int PRIMARY KEY, parent int REFERENCES links (code) ON UPDATE CASCADE);
        ALTER TABLE parents ADD FOREIGN KEY (eldest) REFERENCES children;
        INSERT INTO parents VALUES (1, 1), (2, 2); INSERT INTO links VALUES (1), (2);
        INSERT INTO children VALUES (1, 1), (2, 2)
        """);
    String job =
        "INSERT INTO $parents VALUES (1, 8, NULL); TABLE $links; INSERT INTO $children VALUES (3, 1)";
    Output links = TableFixture.existing("links").append();

    assertVoid(
        launch(1, job, PARENTS.merge("id"), links, CHILDREN.append()),
        "would change staged rows of children");
  }

  @Test
  void aViewIsNoWayAroundACascade() {
    family("ON DELETE CASCADE");
    warehouse.execute(
        "CREATE VIEW inner_view AS TABLE parents; CREATE VIEW shown AS TABLE inner_view");
    Output shown = TableFixture.existing("shown");

    assertThat(launch(1, "INSERT INTO $shown VALUES (1), (2)", shown).summary())
        .contains("it is a view of parents", "to_parent");
    assertThat(jobRan).isFalse();
    assertVoid(
        launch(2, "INSERT INTO $-shown VALUES (1)", shown.merge("id")), "it is a view of parents");
    assertExit(launch(3, "INSERT INTO $shown VALUES (3)", shown.merge("id")), ExitCode.OK);
  }

  @Test
  void aTriggerOnDeletionsNeverSeesTheRowsThatReplaceThem() {
    family("DEFERRABLE");
    warehouse.execute(
        """
        ALTER TABLE parents ADD boss int; UPDATE parents SET boss = 1 WHERE id = 2;
        CREATE FUNCTION drop_reports() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT
          AS 'BEGIN DELETE FROM parents WHERE boss = OLD.id; RETURN NULL; END';
        CREATE TRIGGER reports AFTER DELETE ON parents FOR EACH ROW EXECUTE FUNCTION drop_reports()
        """);

    assertExit(
        launch(1, "INSERT INTO $parents VALUES (1, NULL), (2, NULL), (3, 1)", PARENTS),
        ExitCode.OK);

    assertThat(warehouse.query("SELECT id FROM parents ORDER BY 1")).containsExactly("1", "2", "3");
  }

  @Test
  void aParentWithARuleIsReplacedAlone() {
    family("DEFERRABLE");
    warehouse.execute(
        """
        CREATE TABLE arrivals (id int);
        CREATE RULE noted AS ON INSERT TO parents DO ALSO INSERT INTO arrivals VALUES (NEW.id)
        """);

    assertExit(launch(1, "INSERT INTO $parents VALUES (1), (2)", PARENTS), ExitCode.OK);

    assertThat(warehouse.query("TABLE arrivals")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aJobThatReportsItsTableIsHeldToTheKeysOnlyOnceItStages() {
    family("");
    Definition.Builder definition = pipeline("family").output(PARENTS);
    Job reporting = run -> run.output("parents").report("parents", 2);
    assertExit(runtime.execute(another(definition, 1), reporting), ExitCode.OK);
    warehouse.execute(
        "ALTER TABLE children ADD FOREIGN KEY (parent) REFERENCES parents ON DELETE CASCADE");

    assertExit(runtime.execute(another(definition, 2), reporting), ExitCode.OK);

    assertThat(launch(3, "TABLE $parents", PARENTS).summary())
        .contains("which this run does not replace");
  }

  private void family(String action) {
    warehouse.execute(
        """
        CREATE TABLE parents (id int PRIMARY KEY);
        CREATE TABLE children (id int PRIMARY KEY, parent int CONSTRAINT to_parent REFERENCES parents %s);
        INSERT INTO parents VALUES (1), (2); INSERT INTO children VALUES (1, 1), (2, 2)
        """
            .formatted(action));
  }

  /** In the job's SQL, $ASSET stands for a staging table and $-ASSET for its deletions. */
  private RunResult launch(int day, String job, Output... outputs) {
    Definition.Builder definition = pipeline("family");
    List.of(outputs).forEach(definition::output);
    return runtime.execute(
        another(definition, day),
        run -> {
          jobRan = true;
          warehouse.execute(
              STAGED
                  .matcher(job)
                  .replaceAll(
                      name ->
                          Matcher.quoteReplacement(
                              name.group(1).isEmpty()
                                  ? run.output(name.group(2)).table()
                                  : run.output(name.group(2)).deletionsTable())));
        });
  }

  private void assertVoid(RunResult result, String cause) {
    assertThat(result.run().publication()).as("%s", result).isEqualTo(Publication.VOID);
    assertThat(result.summary()).contains(cause);
    assertThat(children()).containsExactly("1>1", "2>2");
  }

  private List<String> children() {
    return warehouse.query("SELECT concat(id, '>', parent) FROM children ORDER BY id");
  }
}
