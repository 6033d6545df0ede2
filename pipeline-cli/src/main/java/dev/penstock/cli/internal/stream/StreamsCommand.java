package dev.penstock.cli.internal.stream;

import dev.penstock.cli.internal.governance.ApprovalText;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.StreamViews;
import dev.penstock.runtime.store.Approval;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "streams",
    description =
        "See how streams are doing; stop, reset and release them, and replay their dead letters.")
public final class StreamsCommand extends BaseCommand {
  private static final String NAME = "The stream's pipeline.";
  private static final Duration SAVEPOINT_PATIENCE = Duration.ofMinutes(10);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

  @Command(name = "list", description = "List the streams, with their health and lag.")
  void list() {
    List<StreamStatus> streams = store().streams().list();
    print(streams.stream().map(StreamViews::status).toList(), StreamText.list(streams));
  }

  @Command(name = "show", description = "Show a stream's health, lag, watermark and offsets.")
  void show(@Parameters(paramLabel = "PIPELINE", description = NAME) String name) {
    StreamStatus stream = store().streams().status(name);
    List<StepRecord> blocked =
        stream.health() == StreamStatus.StreamHealth.BLOCKED
            ? store().streams().history(name, Optional.empty(), stream.outputs().size())
            : List.of();
    print(StreamViews.status(stream), StreamText.whole(stream, blocked));
  }

  @Command(
      name = "history",
      description = "List a stream's steps, newest first. Routine ones are merged.")
  void history(
      @Parameters(paramLabel = "PIPELINE", description = NAME) String name,
      @Option(
              names = "--before",
              paramLabel = "STEP",
              description = "Only what ended before this step.")
          Optional<Long> before,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    List<StepRecord> records = store().streams().history(name, before, limit);
    print(records.stream().map(StreamViews::step).toList(), StreamText.history(records, limit));
  }

  @Command(name = "stop", description = "Have a stream end after its current step.")
  int stop(
      @Parameters(paramLabel = "PIPELINE", description = NAME) String name,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason,
      @Option(names = "--wait", description = "Return only once its run has ended.") boolean wait)
      throws InterruptedException {
    StreamStatus stream = store().streams().stop(name, reason);
    String runId = stream.runId();
    while (wait
        && stream.runId().equals(runId)
        && stream.health() != StreamStatus.StreamHealth.STOPPED) {
      Thread.sleep(BETWEEN_LOOKS.toMillis());
      stream = StoreRetry.briefly(() -> store().streams().status(name));
    }
    if (wait
        && stream.runId().equals(runId)
        && !store().runs().find(runId).orElseThrow().status().isFinal()) {
      // Its job died before it could obey, and would otherwise leave the order to the next launch.
      stream = store().streams().stop(name, reason);
    }
    boolean relaunched = !stream.runId().equals(runId);
    String warning =
        "Run %s has ended, but a standby or a supervisor has launched the stream again. To keep it stopped, first run: pipeline pause %s --reason TEXT\n"
            .formatted(runId, name);
    boolean running = relaunched && stream.health() != StreamStatus.StreamHealth.STOPPED;
    print(StreamViews.status(stream), (running ? warning : "") + StreamText.brief(stream));
    return (running ? ExitCode.BUSY : ExitCode.OK).value();
  }

  @Command(
      name = "savepoint",
      description = "Have a stream on Flink take a savepoint, and show its path.")
  void savepoint(@Parameters(paramLabel = "PIPELINE", description = NAME) String name)
      throws InterruptedException {
    StreamStatus before = store().streams().savepoint(name);
    long start = System.nanoTime();
    StreamStatus stream = before;
    while (stream.savepoint().equals(before.savepoint())) {
      if (!stream.health().isHeld() || System.nanoTime() - start > SAVEPOINT_PATIENCE.toNanos()) {
        throw new PipelineException(
            ExitCode.RETRYABLE,
            "Cannot take a savepoint of %s: %s. For a job whose launcher has ended, use 'flink savepoint'."
                .formatted(
                    name,
                    stream.health().isHeld()
                        ? "none came within " + SafeText.duration(SAVEPOINT_PATIENCE)
                        : "its job has ended"));
      }
      Thread.sleep(BETWEEN_LOOKS.toMillis());
      stream = StoreRetry.briefly(() -> store().streams().status(name));
    }
    print(
        StreamViews.status(stream),
        "Took a savepoint. Once the stream has moved on, going back to it needs a reset.\n"
            + StreamText.brief(stream));
  }

  @Command(
      name = "reset",
      description =
          "Ask to move a stopped stream to another place in its input. Exits 6 until that is approved.")
  int reset(
      @Parameters(paramLabel = "PIPELINE", description = NAME) String name,
      @Option(
              names = "--to",
              paramLabel = "earliest|latest|committed|TIME|SAVEPOINT",
              required = true,
              description =
                  "The start or the end of the input, the position in the sink's marker, a time (UTC unless it has an offset), or the path of a Flink savepoint.")
          String to,
      @Option(
              names = "--drop-state",
              description = "Let a stream go on without its open windows, totals or other state.")
          boolean dropState,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    ResetTarget target = ResetTarget.parse(to).withDropState(dropState);
    Approval approval =
        session()
            .alerting(store(), Set.of(name), () -> store().streams().reset(name, target, reason));
    print(GovernanceViews.approval(approval), ApprovalText.describe(approval, store()));
    return (approval.state() == Approval.State.APPROVED ? ExitCode.OK : ExitCode.WAITING).value();
  }

  @Command(
      name = "release",
      description =
          "End the Kafka transaction that a dead job left open, and settle its last step.")
  void release(@Parameters(paramLabel = "PIPELINE", description = NAME) String name) {
    StreamStatus stream = onBrokers(name).release();
    print(
        StreamViews.status(stream),
        (stream.decidedSteps() == 0
                ? "Released. No transaction of it is open, and no step is in doubt.\n"
                : "Released, except for its decided steps. Only its next launch can commit those.\n")
            + StreamText.brief(stream));
  }

  @Command(
      name = "replay",
      description = "Feed a stream the dead letters that were not replayed before.")
  void replay(
      @Parameters(paramLabel = "PIPELINE", description = NAME) String name,
      @Option(
              names = "--reason",
              paramLabel = "TEXT",
              description = "Why; needed unless --dry-run.")
          Optional<String> reason,
      @Option(names = "--dry-run", description = "Count them by cause, and change nothing.")
          boolean dryRun) {
    if (reason.isPresent() == dryRun) {
      throw PipelineException.invalid(
          "Cannot replay " + SafeText.quote(name) + ": give either --reason TEXT or --dry-run.");
    }
    JsonObject view = new JsonObject().with("pipelineId", name);
    if (dryRun) {
      List<StreamOperations.LetterGroup> waiting = onBrokers(name).waitingLetters();
      print(view.with("waiting", waiting), StreamText.letters(waiting));
      return;
    }
    long count = onBrokers(name).replay(NameRules.requireText("reason", reason.orElseThrow()));
    print(
        view.with("replayed", count),
        count == 0
            ? StreamText.NO_LETTERS
            : "Replayed %s. The stream reads them while it runs, and any that fails again becomes a new one."
                .formatted(SafeText.count(count, "dead letter")));
  }

  private StreamOperations onBrokers(String name) {
    return new StreamOperations(
        store(), new NamedConnections(Map.of(), session().settings().environment()), name);
  }
}
