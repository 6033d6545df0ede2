package dev.penstock.testkit.table;

import static dev.penstock.testkit.store.stream.ScriptedStream.at;
import static dev.penstock.testkit.store.stream.ScriptedStream.offset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.stream.TableSteps;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Steps that are committed to PostgreSQL through its sink, by a job that needs no broker. */
class TableStepsTest extends TableTestBase {
  private static final String STREAM =
      """
      pipeline: cases
      runtime: kafka
      runtime_config: {max_attempts: 20}
      inputs: [{asset: raw.cases, topic: raw, connection: main}]
      outputs:
        - {asset: log, table: log, connection: warehouse, mode: append}
        - {asset: latest, table: latest, connection: warehouse, mode: merge, keys: [id], columns: [id, step]}
      """;

  private interface StepScript {
    void run(StreamSession session, TableSteps tables) throws IOException;
  }

  TableStepsTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void createTables() {
    warehouse.execute(
        "CREATE TABLE log (step int); CREATE TABLE latest (id int PRIMARY KEY, step int)");
    variables.put("PIPELINE_CONNECTION_MAIN", "kafka://127.0.0.1:1");
    runtime = runtime(store).build();
  }

  @Test
  void stepsReachAllTablesAndLeaveNothingBehind() {
    assertThat(launch(steps(3)).failure()).isEmpty();

    assertThat(warehouse.query("SELECT step FROM log ORDER BY 1")).containsExactly("1", "2", "3");
    assertThat(warehouse.query("SELECT step FROM latest")).containsExactly("3");
    assertNothingIsStaged();
    assertThat(warehouse.query("SELECT count(*) FROM pipeline_marker")).containsExactly("2");
  }

  @Test
  void aStepThatCommittedBeforeACrashIsConfirmedAndOneThatDidNotIsMadeAgain() {
    launch(
        (session, tables) -> {
          assertThat(tables.commit(decide(session, tables))).isTrue();
          throw new JobFailure(FailureClass.TRANSIENT, "Killed.");
        });
    launch(
        (session, tables) -> {
          assertThat(offset(session.state().position())).isEqualTo(1);
          decide(session, tables);
          throw new JobFailure(FailureClass.TRANSIENT, "Killed.");
        });

    assertThat(launch(steps(2)).failure()).isEmpty();
    assertThat(warehouse.query("SELECT step FROM log ORDER BY 1")).containsExactly("1", "2", "3");
    assertNothingIsStaged();
  }

  @Test
  void aFencedStepCannotCommit() {
    RunRecord run =
        launch(
            (session, tables) -> {
              DecidedStep late = decide(session, tables);
              TableSteps successor = new TableSteps(session);
              successor.recover();
              assertThat(tables.commit(late)).isFalse();
              steps(1).run(session, successor);
              assertThat(tables.commit(late)).isFalse();
            });

    assertThat(run.failure()).isEmpty();
    assertThat(warehouse.query("SELECT step FROM log")).containsExactly("1");
  }

  @Test
  void aTableThatIsMadeAnewStopsTheStreamAlsoWhileItRuns() {
    RunRecord run =
        launch(
            (session, tables) -> {
              steps(1).run(session, tables);
              warehouse.execute("DROP TABLE log; CREATE TABLE log (step int)");
              assertThat(tables.commit(decide(session, tables))).isFalse();
              tables.recover();
            });

    assertThat(run.failure().orElseThrow().message()).contains("its sink shows no step at all");
  }

  @Test
  void anotherStoresMarkerIsTakenOverOnlyByAReset() {
    launch(steps(1));
    warehouse.execute(
        "UPDATE pipeline_marker SET store_id = 'other', generation = 900, version = 'v'");

    assertThat(launch(steps(1)).failure().orElseThrow().message())
        .contains("which this store did not publish", "pipeline streams reset cases");

    String id =
        RuntimeStore.of(store)
            .streams()
            .reset("cases", ResetTarget.of(ResetTarget.ResetKind.LATEST), "ours now")
            .id();
    as("approver").approve(id, "yes");
    assertThat(launch(steps(2)).failure()).isEmpty();
    assertThat(warehouse.query("SELECT step FROM log ORDER BY 1")).containsExactly("1", "3");
  }

  @Test
  void aTableThatBatchRunsLoadedCanBeStreamedFromThenOn() {
    Definition batch =
        yaml(
            """
        pipeline: cases
        outputs: [{asset: log, table: log, connection: warehouse, mode: append}]
        """);
    Job load =
        run -> {
          warehouse.execute("INSERT INTO " + run.output("log").table() + " VALUES (0)");
          run.state().put("cursor", "7");
        };
    assertThat(
            runtime.execute(RunRequest.builder(batch).key("first").build(), load).run().failure())
        .isEmpty();

    assertThat(launch(steps(2)).failure()).isEmpty();
    assertThatThrownBy(() -> runtime.execute(RunRequest.builder(batch).key("second").build(), load))
        .hasMessageContaining("published by a stream");
    assertThat(warehouse.query("SELECT step FROM log ORDER BY 1")).containsExactly("0", "1", "2");
  }

  @Test
  void aMissingTableFailsBeforeTheFirstStep() {
    warehouse.execute("DROP TABLE latest");

    assertThat(launch((session, tables) -> {}).failure().orElseThrow().message())
        .contains("Cannot publish latest", "there is no such table");
  }

  @Test
  void aRuleThatAStreamCannotJudgeIsRefusedBeforeARunIsOpened() throws IOException {
    Files.writeString(folder.resolve("log.yaml"), contractWith("{name: step, unique: true}"));
    RunRequest request =
        RunRequest.builder(yaml(STREAM.replace("mode: append", "mode: append, contract: log.yaml")))
            .build();

    assertThatThrownBy(() -> runtime.execute(request, run -> {}))
        .hasMessageContaining("a stream cannot judge the rule step_unique");
    assertThat(RuntimeStore.of(store).streams().list()).isEmpty();
  }

  private void assertNothingIsStaged() {
    assertThat(
            warehouse.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"))
        .containsExactlyInAnyOrder(
            "log", "latest", "pipeline_marker", "pipeline_owner", "pipeline_staged");
    assertThat(warehouse.query("SELECT version FROM pipeline_staged")).isEmpty();
  }

  private RunRecord launch(StepScript script) {
    return runtime
        .execute(
            RunRequest.builder(yaml(STREAM)).build(),
            run -> {
              StreamSession session = RunServices.of(run).stream();
              TableSteps tables = new TableSteps(session);
              tables.recover();
              script.run(session, tables);
            })
        .run();
  }

  private StepScript steps(int count) {
    return (session, tables) -> {
      for (int i = 0; i < count; i++) {
        DecidedStep step = decide(session, tables);
        assertThat(tables.commit(step)).isTrue();
        session.confirm(step, Map.of());
        tables.discard(step.version());
      }
    };
  }

  /** Stages the next offset as a row of each table, unless the step carries out a reset. */
  private DecidedStep decide(StreamSession session, TableSteps tables) {
    StreamState state = session.state();
    String version = UniqueIds.next();
    long next = offset(state.position()) + 1;
    boolean reset = state.orders().approvedReset().isPresent();
    if (!reset) {
      warehouse.execute("INSERT INTO " + tables.stage("log", version) + " VALUES (" + next + ")");
      warehouse.execute(
          "INSERT INTO " + tables.stage("latest", version) + " VALUES (1, " + next + ")");
    }
    tables.seal(version);
    Map<String, StepSubmission.StepOutput> outputs =
        Map.of("log", StepSubmission.StepOutput.NONE, "latest", StepSubmission.StepOutput.NONE);
    return session.decide(
        new StepSubmission(
            state.nextStep(),
            version,
            reset,
            at(next),
            Optional.empty(),
            1,
            0,
            outputs,
            Map.of(),
            ""));
  }
}
