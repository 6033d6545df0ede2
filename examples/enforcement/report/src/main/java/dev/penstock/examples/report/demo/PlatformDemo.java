package dev.penstock.examples.report.demo;

import dev.penstock.broker.EmbeddedKafka;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.examples.report.BreachReport;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** Runs the whole platform, says what happens, and fails unless the report can be trusted. */
public final class PlatformDemo {
  private static final Path EXAMPLE = Path.of("examples/enforcement");
  private static final String REPORT = "gold.breach_report";
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern WATERMARK = Pattern.compile("\"watermark\" *: *\"(.+?)\"");
  private static final Pattern SOURCE_POSITION =
      Pattern.compile("to public\\.cases at LSN (\\p{XDigit}+/\\p{XDigit}+)");

  private final LocalDate day;
  private final Path home;
  private final CaseDatabase cases;
  private final PipelineCommands commands;
  private final PipelineRuntime scheduler;
  private final PipelineRuntime approver;
  private final Assets assets;
  private final Partition partition;

  private PlatformDemo(
      LocalDate day,
      Path home,
      CaseDatabase cases,
      PipelineCommands commands,
      Map<String, String> variables,
      ControlPlane asScheduler,
      ControlPlane asApprover) {
    this.day = day;
    this.home = home;
    this.cases = cases;
    this.commands = commands;
    scheduler = PipelineRuntime.builder(asScheduler).home(home).variables(variables).build();
    approver = PipelineRuntime.builder(asApprover).home(home).variables(variables).build();
    assets = asScheduler.assets();
    partition = Partition.parse("date=" + day);
  }

  /**
   * Takes the folder for the store, the reports and the topics, and runs in the repository's root.
   */
  public static void main(String[] args) throws Exception {
    Path home = Files.createDirectories(Path.of(args[0]).toAbsolutePath());
    LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(3);
    System.out.println("Starting PostgreSQL and a Kafka broker...");
    try (CaseDatabase cases = new CaseDatabase(day);
        EmbeddedKafka kafka = EmbeddedKafka.start(home.resolve("kafka"));
        ControlPlane asScheduler = store(home, "scheduler");
        ControlPlane asApprover = store(home, "head-of-enforcement")) {
      try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrapServers()))) {
        admin
            .createTopics(
                List.of(
                    new NewTopic("cases", 2, (short) 1), new NewTopic("breaches", 1, (short) 1)))
            .all()
            .get();
      }
      Map<String, String> variables =
          Map.of(
              "PIPELINE_CONNECTION_MAIN",
              "kafka://" + kafka.bootstrapServers(),
              "PIPELINE_CONNECTION_CASES",
              cases.url());
      try (PipelineCommands commands = new PipelineCommands(home, variables)) {
        new PlatformDemo(day, home, cases, commands, variables, asScheduler, asApprover).play();
      }
    }
    System.out.printf(
        """

        Everything has stopped. The store is kept until the next demo, so try:

          export PIPELINE_HOME=$PWD/%s
          ./pipeline streams show case-capture
          ./pipeline assets explain %s --partition date=%s
          ./pipeline audit breach-report
        """,
        args[0], REPORT, day);
  }

  private void play() throws Exception {
    heading(
        "Capturing the table of 600 cases. The report for "
            + day
            + " has to wait for the watermark");
    commands.launch(EXAMPLE.resolve("capture/capture.yaml"));
    expect(report(request()), ExitCode.WAITING);
    await(() -> assets.current("silver.case").isPresent());

    heading(
        "Starting Flink. That day matches the source, and needs a sign-off. Today still has to wait");
    commands.launch(EXAMPLE.resolve("deadlines/deadlines.yaml"));
    await(() -> assets.current("gold.breaches").isPresent());
    await(() -> report(request()).exitCode() != ExitCode.WAITING);
    signOff(report(request().keepBlocked(true)));
    expect(report(request().date(LocalDate.now(ZoneOffset.UTC))), ExitCode.WAITING);
    Path first = published();
    List<String> firstFigures = requireFigures(first, cases.report());

    heading("Correcting three of that day's cases. To restate a closed day needs an approval");
    String correctedAt = cases.correct();
    Instant corrected = Instant.now();
    await(() -> assets.status(REPORT, partition).state() == AssetState.STALE);
    awaitWatermark(corrected);
    AssetStatus status = assets.status(REPORT, partition);
    System.out.println("The report is " + status.state() + ": " + status.cause());

    RunResult held =
        expect(report(request().reprocess("Three cases were corrected")), ExitCode.WAITING);
    approver.approve(held.run().runId(), "The corrections are on file");
    signOff(report(request()));
    require(
        !requireFigures(published(), cases.report()).equals(firstFigures),
        "the correction has changed nothing");

    heading("The first report is kept");
    requireFigures(first, firstFigures);

    heading("Explaining the report, back to the source table's position");
    String explanation = commands.output("assets", "explain", REPORT, "--partition", "date=" + day);
    System.out.print(explanation);
    boolean reached = false;
    for (Matcher position = SOURCE_POSITION.matcher(explanation); position.find(); ) {
      reached |= cases.isWritten(correctedAt, position.group(1));
    }
    require(reached, "the explanation does not reach the correction, after LSN " + correctedAt);

    for (String stream : List.of("case-deadlines", "case-capture")) {
      scheduler.stopStream(stream, "The demo is over");
    }
    commands.awaitStopped();
  }

  private RunRequest.Builder request() {
    return RunRequest.builder(Definition.load(EXAMPLE.resolve("report/report.yaml"))).date(day);
  }

  private RunResult report(RunRequest.Builder request) {
    return scheduler.execute(request.build(), run -> BreachReport.run(run, cases.url()));
  }

  /** Approves a report that only the sign-off holds back. */
  private void signOff(RunResult result) {
    RunRecord run = expect(result, ExitCode.BLOCKED).run();
    List<String> failed =
        run.outputs().get(0).checks().stream()
            .filter(check -> check.outcome() != CheckOutcome.PASSED)
            .map(CheckResult::id)
            .toList();
    require(failed.equals(List.of("needs_sign_off")), "the report fails " + failed);
    approver.approve(run.runId(), "The figures are agreed");
  }

  private Path published() {
    return Path.of(assets.current(REPORT, partition).orElseThrow().storageRef(), "report.csv");
  }

  private static List<String> requireFigures(Path report, List<String> expected)
      throws IOException {
    List<String> lines = Files.readAllLines(report);
    lines.forEach(System.out::println);
    require(
        !expected.isEmpty() && lines.subList(1, lines.size()).equals(expected),
        "a plain query of the source gives " + expected);
    return expected;
  }

  /** Waits until the ledger has all that was committed to the source before a time. */
  private void awaitWatermark(Instant time) throws Exception {
    await(
        () ->
            WATERMARK
                .matcher(commands.output("streams", "show", "case-deadlines", "--json"))
                .results()
                .anyMatch(found -> Instant.parse(found.group(1)).isAfter(time)));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      commands.requireRunning();
      require(
          Instant.now().isBefore(deadline),
          "the streams have not come as far as they should. Their logs are in " + home);
      Thread.sleep(500);
    }
  }

  private static ControlPlane store(Path home, String actor) {
    return JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve("store.db")).actor(actor).open();
  }

  private static RunResult expect(RunResult result, ExitCode expected) {
    System.out.println(result.summary().strip());
    require(result.exitCode() == expected, "the report's run ended as " + result.exitCode());
    return result;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException("Cannot go on with the demo: " + otherwise + ".");
    }
  }

  private static void heading(String text) {
    System.out.println("\n== " + text);
  }
}
