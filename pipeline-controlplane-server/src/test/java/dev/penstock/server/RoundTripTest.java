package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever value a store accepts, it returns unchanged. Any other is refused as a wrong call. */
class RoundTripTest extends ServerTestBase {
  private static final int ROUNDS = Integer.getInteger("penstock.rounds", 15);
  private static final List<String> PIECES =
      List.of("a", "é", "東", "😀", "\"", "\\", "'", "%", "\n", "\u0001", "\u2028", "\uffff", "[{");
  private static final List<String> UNSTORABLE = List.of("\0", "\ud83d", "\ude00");

  private final Random random = new Random(Long.getLong("penstock.seed", 1));
  private ControlPlane store;
  private int accepted;
  private int refused;

  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "PostgreSQL", "HTTP"})
  void oddValuesComeBackOrAreRefused(String kind) throws IOException {
    store = connect(kind);

    for (int round = 0; round < ROUNDS; round++) {
      request("request" + round);
      report("report" + round);
      delivery("delivery" + round);
    }

    assertThat(List.of(accepted, refused)).allMatch(count -> count > ROUNDS / 2);
    assertThat(store.runs().list(10_000)).noneMatch(run -> run.status() == RunStatus.RUNNING);
    store.maintenance().exportTo(folder.resolve("export.jsonl"));
    ControlPlane copy =
        closing(new SqliteFixture(Files.createDirectory(folder.resolve("copy"))).connect());
    copy.maintenance().importFrom(folder.resolve("export.jsonl"));
    assertThat(copy.runs().list(10_000)).isEqualTo(store.runs().list(10_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "PostgreSQL", "HTTP"})
  void extremeTimesAndDurationsKeepTheirMeaning(String kind) {
    store = connect(kind);
    Duration ages = Duration.ofSeconds(Long.MAX_VALUE);
    run(store, pipeline("orders"), writes("x"));

    for (Instant late : List.of(Instant.MAX, Instant.parse("+300000-01-01T00:00:00Z"))) {
      assertThat(store.audit().since(late).list(1)).isEmpty();
      assertThat(store.audit().until(late).list(1)).hasSize(1);
      assertThat(
              store.assets().explain("gold.orders", Optional.empty(), Optional.of(late)).toJson())
          .contains("\"PUBLISHED\"");
    }
    assertThat(store.audit().since(Instant.MIN).list(1)).hasSize(1);
    attempt(() -> assertThat(store.maintenance().prune(ages).runs()).isZero());
    attempt(
        () -> {
          Definition.Builder reader =
              pipeline("reader").input(Input.of("gold.orders").freshnessRequired(ages));
          assertThat(run(store, reader, writes("x")).exitCode()).isEqualTo(ExitCode.OK);
        });
    for (String day : List.of("0000-01-01", "9999-12-31", "+999999999-12-31")) {
      attempt(
          () -> {
            Partition partition = new Partition("day", day);
            store.assets().record(Arrival.of("raw", "/lake").partition(partition));
            assertThat(store.assets().status("raw", partition).state()).isEqualTo(AssetState.FRESH);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"12e3456", "9e9999", "2000000.%s1"})
  void oneHugeCellUnderASumRuleBlocksTheRunAndIsNotStored(String cell) throws IOException {
    store = connect("HTTP");
    Path contract =
        Files.writeString(
            folder.resolve("sums.odcs.yaml"),
            """
            apiVersion: v3.1.0
            kind: DataContract
            id: sums
            version: 1.0.0
            status: active
            schema:
              - name: sums
                properties:
                  - name: amount
                    logicalType: number
                    quality:
                      - {type: custom, engine: penstock, implementation: {metric: sum, mustBeLessThan: 9}}
            """);
    Definition.Builder sums =
        Definition.builder("sums", "data-team").output(Output.of("sums").contract(contract));

    RunResult result =
        run(store, sums, writes("amount\n1e-9999\n" + cell.formatted("0".repeat(900)) + "\n"));

    assertThat(result.run().publication()).isEqualTo(Publication.BLOCKED);
    assertThat(checks(result.run()))
        .filteredOn(check -> check.outcome() == CheckOutcome.FAILED)
        .singleElement()
        .satisfies(
            check -> {
              assertThat(check.observed()).isEmpty();
              assertThat(check.message()).contains("has more than 1,000 digits, and is not shown");
            });
  }

  @Test
  void aLongFigureThatAnEarlierReleaseStoredIsReadWhole() throws SQLException {
    store = connect("HTTP");
    String figure = "12" + "0".repeat(3_455) + "1.5";
    Job job =
        run -> {
          run.output("gold.orders").emit(result("sum", new BigDecimal("777.5"), "A sum."));
          writes("x").run(run);
        };
    run(store, pipeline("orders"), job);
    try (Connection file =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("store.db"));
        PreparedStatement plant =
            file.prepareStatement(
                "UPDATE pipeline_version SET verdict = replace(verdict, '777.5', ?)")) {
      plant.setString(1, figure);
      plant.execute();
    }

    RunRecord run = store.runs().list(1).get(0);

    assertThat(checks(run).get(0).observed()).contains(new BigDecimal(figure));
    assertThat(run.toJson()).contains(figure);
  }

  @Test
  void aReportThatTheStoreRefusesEndsTheRun() throws SQLException {
    PostgresFixture postgres = closing(new PostgresFixture());
    store = closing(postgres.connect());
    try (Connection owner =
            DriverManager.getConnection(postgres.variables().get("PIPELINE_STORE"));
        Statement statement = owner.createStatement()) {
      statement.execute(
          """
          CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN RAISE insufficient_privilege; END';
          CREATE TRIGGER refuse BEFORE INSERT ON pipeline_version EXECUTE FUNCTION refuse()
          """);
    }

    RunResult result = run(store, pipeline("orders"), writes("x"));

    assertThat(result.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(result.summary()).contains("The store refused the report.");
  }

  private void request(String name) {
    String value = text(40_000);
    String owner = "x" + text(100) + "x";
    String reason = text(2_500);
    attempt(
        () -> {
          Definition definition = Definition.builder(name, owner).build();
          store.deployments().deploy(List.of(definition));
          assertThat(store.deployments().find(name).orElseThrow().definition().owner())
              .isEqualTo(owner);
        });
    attempt(
        () -> {
          RunRequest request =
              RunRequest.builder(Definition.builder(name, "data-team").build())
                  .key(name)
                  .parameter("p", value)
                  .build();
          String id = runtime(store).execute(request, run -> {}).run().runId();
          assertThat(find(id).context().parameters()).isEqualTo(Map.of("p", value));
          runtime(store).execute(request, run -> {});
        });
    attempt(
        () -> {
          store.assets().record(Arrival.of(name, "/lake"));
          store.assets().addConsumer(name, "board", reason);
          assertThat(store.assets().consumers(name).get(0).contact()).isEqualTo(reason);
        });
  }

  private void report(String name) {
    CheckResult result = result(text(20), number(), "A figure.");
    String counter = text(10);
    String location = text(3_000);
    long count = random.nextBoolean() ? Long.MAX_VALUE : random.nextInt(9);
    Job job =
        run -> {
          run.progress(counter, -count - 1);
          run.output("gold." + name).emit(result);
          run.output("gold." + name).report(location, count);
        };

    RunResult ended = run(store, pipeline(name), job);

    RunRecord run = find(ended.run().runId());
    if (ended.cause().isPresent()) {
      assertRefusal(ended.cause().get());
      assertThat(run.status()).isEqualTo(RunStatus.FAILED);
      return;
    }
    accepted++;
    assertThat(checks(run)).containsExactly(result);
    assertThat(run.progress()).containsEntry(counter, -count - 1);
    assertThat(run.outputs().get(0).storageRef()).isEqualTo(location);
    assertThat(run.outputs().get(0).recordCount()).contains(count);
  }

  private void delivery(String name) {
    String location = text(2_500);
    String version = text(2_500);
    attempt(
        () -> {
          store.assets().record(Arrival.of(name, location).version(version));
          assertThat(store.assets().current(name).orElseThrow())
              .extracting(Materialization::storageRef, Materialization::version)
              .containsExactly(location, version);
        });
  }

  private void attempt(Runnable storeAndCompare) {
    try {
      storeAndCompare.run();
      accepted++;
    } catch (PipelineException e) {
      assertRefusal(e);
    }
  }

  private void assertRefusal(Throwable thrown) {
    refused++;
    assertThat(thrown)
        .isInstanceOfSatisfying(
            PipelineException.class,
            refusal -> assertThat(refusal.exitCode()).as("%s", refusal).isEqualTo(ExitCode.INVALID))
        .hasMessageNotContainingAny("Cannot use the store", "Cannot read a stored");
  }

  private String text(int longest) {
    int length = 1 + random.nextInt(random.nextInt(3) == 0 ? longest : 8);
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    if (random.nextInt(8) == 0) {
      text.insert(random.nextInt(length), UNSTORABLE.get(random.nextInt(UNSTORABLE.size())));
    }
    return text.toString();
  }

  private BigDecimal number() {
    int[] bits = {0, 8, 64, 3_400, 40_000};
    int[] scales = {0, 2, -3, 999, -3_456, 10_000, -20_000, Integer.MAX_VALUE, Integer.MIN_VALUE};
    BigInteger digits = new BigInteger(bits[random.nextInt(bits.length)], random);
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(), scales[random.nextInt(scales.length)]);
  }

  private static CheckResult result(String id, BigDecimal figure, String message) {
    return CheckResult.of(id, CheckOutcome.PASSED, Severity.INFO, figure, message);
  }

  private static List<CheckResult> checks(RunRecord run) {
    return run.outputs().get(0).checks();
  }

  private RunRecord find(String id) {
    return store.runs().find(id).orElseThrow();
  }

  private ControlPlane connect(String kind) {
    return switch (kind) {
      case "SQLite" -> served.direct();
      case "PostgreSQL" -> closing(closing(new PostgresFixture()).connect());
      default -> closing(served.connect());
    };
  }
}
