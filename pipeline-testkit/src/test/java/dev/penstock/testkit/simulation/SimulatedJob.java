package dev.penstock.testkit.simulation;

import static java.util.stream.Collectors.joining;

import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.Severity;
import dev.penstock.testkit.simulation.GrowingSource.Change;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The job of one launch. It writes half of its output, lets things happen, and writes the rest. */
final class SimulatedJob implements Job {
  private final OutputKind kind;
  private final HistoryStep step;
  private final MortalWorker worker;
  private final Runnable meanwhile;
  private Optional<String> runId = Optional.empty();

  SimulatedJob(OutputKind kind, HistoryStep step, MortalWorker worker, Runnable meanwhile) {
    this.kind = kind;
    this.step = step;
    this.worker = worker;
    this.meanwhile = meanwhile;
  }

  /** Empty unless it was called. */
  Optional<String> runId() {
    return runId;
  }

  @Override
  public void run(Run run) throws IOException, SQLException {
    runId = Optional.of(run.context().runId());
    RunOutput output = run.output(OutputKind.ASSETS.get(step.stage()));
    if (kind.isIncrement()) {
      stageIncrement(run, output);
    } else if (kind.isTable()) {
      stageRows(run, output);
    } else {
      write(run, output, "a.txt");
    }
    meanwhile.run();
    worker.reach(Twist.DIES_IN_JOB);
    if (step.has(Twist.FAILS) || step.has(Twist.FAILS_FOR_NOW)) {
      throw new JobFailure(
          step.has(Twist.FAILS) ? FailureClass.BAD_DATA : FailureClass.TRANSIENT,
          "The source failed.");
    }
    if (!kind.isTable()) {
      write(run, output, "b.txt");
    }
    if (step.has(Twist.FAILS_A_CHECK)) {
      output.emit(
          CheckResult.of(
              "plausible", CheckOutcome.FAILED, Severity.ERROR, null, "It looks wrong."));
    }
  }

  private void write(Run run, RunOutput output, String file) throws IOException {
    List<Path> folders =
        kind.isPartitioned()
            ? output.partitions().stream().map(output::directory).toList()
            : List.of(output.directory());
    for (int i = 0; i < folders.size(); i++) {
      String read =
          step.stage() == 0
              ? ""
              : Files.readString(
                      run.input(OutputKind.ASSETS.get(step.stage() - 1))
                          .get(i)
                          .path()
                          .resolve(file))
                  + ">";
      Files.writeString(
          Files.createDirectories(folders.get(i)).resolve(file), read + "v" + step.stamp());
    }
  }

  private void stageRows(Run run, RunOutput output) {
    List<List<Object>> rows = new ArrayList<>();
    List<String> days =
        kind.isPartitioned()
            ? output.partitions().stream().map(Partition::value).toList()
            : List.of(LaunchRequest.date(0).toString());
    for (String day : days) {
      rows.add(List.of(1, day, "v" + step.stamp()));
      rows.add(List.of(2, day, "v" + step.stamp()));
    }
    StagedTable.of(run, "silver", "id", "day", "value").insert(rows);
  }

  private void stageIncrement(Run run, RunOutput output) throws SQLException {
    int cursor = run.state().get("cursor").map(Integer::parseInt).orElse(0);
    List<Change> changes = GrowingSource.read(kind, step.request(), step.stamp(), cursor);
    if (kind.hasCursor()) {
      run.state().put("cursor", Integer.toString(GrowingSource.end(step.stamp())));
    }
    if (kind.stagesBySql()) {
      try (Connection connection = output.dataSource().getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(
            changes.stream()
                .map(row -> "(%s, '%s', %s)".formatted(row.id(), row.value(), row.version()))
                .collect(
                    joining(
                        ", ",
                        "INSERT INTO " + output.table() + " (id, value, version) VALUES ",
                        "")));
      }
      return;
    }
    StagedTable staged = StagedTable.of(run, "silver", "id", "value", "version");
    List<List<Object>> rows = new ArrayList<>();
    for (Change change : changes) {
      if (!change.isDeletion()) {
        rows.add(List.of(change.id(), change.value(), change.version()));
      } else if (kind == OutputKind.MERGE_BY_VERSION) {
        staged.delete(List.of(List.of(change.id(), change.version())));
      } else {
        staged.delete(List.of(List.of(change.id())));
      }
    }
    staged.insert(rows);
  }
}
