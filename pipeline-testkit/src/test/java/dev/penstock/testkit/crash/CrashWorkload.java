package dev.penstock.testkit.crash;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.fixture.DirectoryFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline whose correct output can be told from its rows alone. */
record CrashWorkload(Kind kind, CrashTables tables) {
  enum Kind {
    DIRECTORY,
    REPLACE,
    REPLACE_PARTITION,
    APPEND,
    MERGE
  }

  static final String ASSET = "orders";
  private static final int ROWS = 4;
  private static final LocalDate DATE = LocalDate.of(2026, 7, 3);
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties: [{name: id, primaryKey: true}]
      """;

  boolean isIncremental() {
    return kind == Kind.APPEND || kind == Kind.MERGE;
  }

  SinkFixture prepare(Path folder) throws IOException {
    Files.writeString(folder.resolve("orders.odcs.yaml"), CONTRACT);
    SinkFixture sink = kind == Kind.DIRECTORY ? new DirectoryFixture(folder) : tables.open(folder);
    sink.output(ASSET);
    return sink;
  }

  RunRequest request(Path folder, String key) {
    Output table = tables.existing(folder, ASSET);
    Output output =
        switch (kind) {
          case DIRECTORY ->
              new DirectoryFixture(folder)
                  .output(ASSET)
                  .partitionKey("day")
                  .lastPartitions(2)
                  // A rival that deleted the victim's version would leave nothing stale to link.
                  .retain(key.equals("newer") ? 2 : 1, Duration.ZERO);
          case REPLACE -> table;
          case REPLACE_PARTITION -> table.partitionKey("day").lastPartitions(2);
          case APPEND -> table.append();
          case MERGE -> table.merge("id");
        };
    Definition definition =
        Definition.builder("orders", "data-team")
            .maxAttempts(9)
            .output(
                tables.hasEngine() ? output.contract(folder.resolve("orders.odcs.yaml")) : output)
            .build();
    return RunRequest.builder(definition).date(DATE).key(key).build();
  }

  /** Stages in two halves. A replacing run's rows carry the name of the worker that wrote them. */
  Job job(Path folder, String worker, Runnable halfway) {
    return run -> {
      List<String> rows = isIncremental() ? increment(run) : snapshot(worker);
      stage(folder, run, rows.subList(0, rows.size() / 2));
      halfway.run();
      stage(folder, run, rows.subList(rows.size() / 2, rows.size()));
    };
  }

  /** A run that the gate blocks. */
  Job badJob(Path folder) {
    return run -> {
      job(folder, "blocked", () -> {}).run(run);
      if (kind == Kind.MERGE) {
        // A repeated key would fail a merge before its gate.
        throw new JobFailure(FailureClass.BAD_DATA, "The source is damaged.");
      }
      stage(folder, run, List.of(DATE + ",1,blocked", DATE + ",1,blocked"));
      if (!tables.hasEngine()) {
        run.output(ASSET)
            .emit(
                CheckResult.of("id", CheckOutcome.FAILED, Severity.ERROR, null, "An id repeats."));
      }
    };
  }

  /** All that a worker's replacing run publishes. */
  List<String> snapshot(String worker) {
    return Stream.of(DATE.minusDays(1), DATE)
        .flatMap(
            day ->
                IntStream.rangeClosed(1, ROWS)
                    .mapToObj(i -> day + "," + (day.getDayOfMonth() * 10 + i) + "," + worker))
        .toList();
  }

  /** All that the table holds after so many increments, each applied once and in order. */
  List<String> afterIncrements(int count) {
    int last = count * ROWS;
    return IntStream.rangeClosed(kind == Kind.MERGE ? 0 : 1, last)
        .mapToObj(
            id ->
                DATE
                    + ","
                    + id
                    + ","
                    + Math.min(last, ((kind == Kind.MERGE ? id : id - 1) / ROWS + 1) * ROWS))
        .toList();
  }

  // A merge also rewrites the last row of the one before, which a stale merge would turn back.
  private List<String> increment(Run run) {
    int cursor = run.state().get("cursor").map(Integer::parseInt).orElse(0);
    run.state().put("cursor", Integer.toString(cursor + ROWS));
    return IntStream.rangeClosed(kind == Kind.MERGE ? cursor : cursor + 1, cursor + ROWS)
        .mapToObj(id -> DATE + "," + id + "," + (cursor + ROWS))
        .toList();
  }

  @Override
  public String toString() {
    return kind.name();
  }

  private void stage(Path folder, Run run, List<String> rows) throws IOException {
    if (kind == Kind.DIRECTORY) {
      new DirectoryFixture(folder).stage(run, ASSET, rows);
    } else {
      tables.insert(run, ASSET, rows);
    }
  }
}
