package dev.penstock.kafka.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.StagedTable;
import dev.penstock.kafka.Topics;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.support.PostgresServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadNewTest extends TopicReadTestBase {
  public record Click(int n) {}

  private final Job load = run -> insert(run, Topics.read(run, "raw.clicks", Click.class).toList());

  @BeforeEach
  void createTopicAndTable() throws Exception {
    variables.put("PIPELINE_CONNECTION_DB", PostgresServer.url("postgres"));
    PostgresServer.execute("postgres", "CREATE TABLE " + id + " (n int)");
    create("-clicks", 2);
  }

  @Test
  void eachCommittedRecordIsLoadedOnceWhateverTheJobDoes() throws Exception {
    send("-clicks", 0, "{'n':1}", "{'n':2}");
    send("-clicks", 1, "{'n':3}");
    Set<ObjectName> before = clients();
    assertFails(
        run(
            run ->
                insert(
                    run, List.of(Topics.read(run, "raw.clicks", Click.class).iterator().next()))),
        "did not read raw.clicks to its end");
    assertThat(clients()).isSubsetOf(before);
    assertFails(
        run(
            run -> {
              load.run(run);
              throw new JobFailure(FailureClass.BAD_DATA, "Gave up.");
            }),
        "Gave up.");
    assertThat(loaded()).isEmpty();

    try (var open = producer(Map.of("transactional.id", id))) {
      open.initTransactions();
      open.beginTransaction();
      open.send(record("-clicks", 0, "{'n':-1}")).get();
      send("-clicks", 0, "{'n':4}");
      assertExit(run(load), ExitCode.OK);
      assertThat(loaded()).containsExactly(1, 2, 3);
      open.abortTransaction();
      // The next transaction waits until the broker has ended this one.
      open.beginTransaction();
      open.send(record("-clicks", 1, "{'n':5}")).get();
      open.abortTransaction();
    }
    admin.createPartitions(Map.of(id + "-clicks", NewPartitions.increaseTo(3))).all().get();
    send("-clicks", 2, "{'n':6}");
    assertExit(run(load), ExitCode.OK);
    assertExit(run(load), ExitCode.OK);
    assertThat(loaded()).containsExactly(1, 2, 3, 4, 6);
  }

  @Test
  void undecodableRecordsBecomeDeadLettersThatAReplayReads() throws Exception {
    send("-clicks", 0, "{'n':1}", "{'n':'seven'}", "{\0");
    RunResult first = run(load);
    assertThat(first.run().progress())
        .containsEntry("records.read", 3L)
        .containsEntry("records.rejected", 2L);
    Path letters = Path.of(first.run().deadLetterFile().orElseThrow());
    assertThat(letters.toFile().setWritable(true)).isTrue();
    Files.writeString(letters, Files.readString(letters).replace("\\\"seven\\\"", "7"));
    send("-clicks", 0, "{'n':2}");

    RunResult replay = runtime().execute(request().replay(first.run().runId()).build(), load);
    assertThat(replay.run().progress()).as(replay.summary()).containsEntry("records.rejected", 1L);
    assertThat(loaded()).containsExactly(1, 7);
    assertExit(run(load), ExitCode.OK);
    assertThat(loaded()).containsExactly(1, 2, 7);
  }

  @Test
  void lostRecordsFailTheRunUntilTheirLossIsAccepted() throws Exception {
    send("-clicks", 0, "{'n':1}");
    assertExit(run(load), ExitCode.OK);
    send("-clicks", 0, "{'n':2}", "{'n':3}", "{'n':4}");
    expire("-clicks", 0, 3);
    assertFails(
        run(load),
        "Cannot read the offsets 0:1-3 of the topic " + id + "-clicks: they have expired.");
    assertExit(
        runtime().execute(request().parameter("accept_loss", "raw.clicks").key("a").build(), load),
        ExitCode.OK);

    recreate("-clicks", 1);
    send("-clicks", 0, "{'n':5}");
    assertFails(run(load), "they were in an earlier topic");
    assertExit(
        runtime().execute(request().parameter("accept_loss", "raw.clicks").key("b").build(), load),
        ExitCode.OK);
    assertExit(run(load), ExitCode.OK);
    assertThat(loaded()).containsExactly(1, 4, 5);
  }

  private RunRequest.Builder request() throws IOException {
    return RunRequest.builder(
        yaml(
            """
        pipeline: load
        inputs: [{asset: raw.clicks, topic: ID-clicks, connection: main, mode: read_new}]
        outputs: [{asset: silver.clicks, table: ID, connection: db, mode: append}]
        dead_letters: {max_rejected: 5}
        """));
  }

  private RunResult run(Job job) throws IOException {
    return runtime().execute(request().build(), job);
  }

  private static void insert(Run run, List<Click> clicks) {
    StagedTable.of(run, "silver.clicks", "n")
        .insert(clicks.stream().map(click -> List.of(click.n())).toList());
  }

  private List<Integer> loaded() throws SQLException {
    try (Connection connection = DriverManager.getConnection(PostgresServer.url("postgres"));
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT n FROM " + id + " ORDER BY n")) {
      List<Integer> all = new ArrayList<>();
      while (rows.next()) {
        all.add(rows.getInt(1));
      }
      return all;
    }
  }

  /** An open client has registered itself. */
  private static Set<ObjectName> clients() throws Exception {
    return ManagementFactory.getPlatformMBeanServer()
        .queryNames(new ObjectName("kafka.*:type=app-info,*"), null);
  }
}
