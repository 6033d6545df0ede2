package dev.penstock.cli.internal.lineage;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.lineage.internal.EventExport;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.events.OutboxDrain;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.EventOutbox.EventBacklog;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lineage", description = "Print and deliver OpenLineage events.")
public final class LineageCommand extends BaseCommand {
  @Command(name = "export", description = "Print the events of every run, one a line.")
  void export(
      @Option(names = "--run", paramLabel = "ID", description = "Only this run's.")
          Optional<String> runId) {
    EventExport.export(
        store().outbox(), runId, LineageConfig.of(System.getenv()), session()::printJsonLine);
  }

  @Command(name = "status", description = "Show how many events wait for the backend.")
  void status() {
    EventBacklog backlog = store().outbox().backlog(LineageProvider.QUEUE);
    print(view(backlog), describe(backlog));
  }

  @Command(name = "flush", description = "Send the events that wait; exits 75 if any are left.")
  int flush(
      @Option(
              names = "--all",
              description =
                  "Send those of every run, also if they were sent before or never queued.")
          boolean all) {
    LineageConfig config =
        LineageConfig.find(System.getenv())
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot send lineage: it is disabled, or no backend is set. Set OPENLINEAGE_URL, or write an openlineage.yml."));
    RuntimeStore store = store();
    EventOutbox outbox = store.outbox();
    outbox.subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    if (all) {
      outbox.queueHistory(LineageProvider.QUEUE);
    }
    OutboxDrain drain = OutboxDrain.untilEmpty(outbox, LineageProvider.find().subscriber(config));
    EventBacklog left = outbox.backlog(LineageProvider.QUEUE);
    String hint =
        drain.delivered() + left.events() == 0 && !all
            ? " For runs from before lineage was set up, add --all."
            : "";
    print(
        view(left)
            .with("delivered", drain.delivered())
            .with("error", drain.refusal().map(Throwable::getMessage)),
        "Delivered " + SafeText.count(drain.delivered(), "event") + ". " + describe(left) + hint);
    drain.refusal().ifPresent(refusal -> System.err.println(refusal.getMessage()));
    return (left.events() == 0
            ? ExitCode.OK
            : drain.refusal().map(PipelineException::exitCode).orElse(ExitCode.RETRYABLE))
        .value();
  }

  @Command(
      name = "discard",
      description = "Drop events that wait, unsent. 'export' still has them.")
  void discard(
      @Option(names = "--run", paramLabel = "ID", description = "This run's.")
          Optional<String> runId,
      @Option(
              names = "--all",
              description = "All, and queue no more until a launch has a backend set.")
          boolean all,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    if (all == runId.isPresent()) {
      throw PipelineException.invalid(
          "Cannot tell which events to discard: give either --run ID or --all.");
    }
    int dropped = store().outbox().discard(LineageProvider.QUEUE, runId, reason);
    print(
        new JsonObject().with("discarded", dropped),
        "Discarded " + SafeText.count(dropped, "event") + ".");
  }

  private static JsonObject view(EventBacklog backlog) {
    return new JsonObject().with("backlog", backlog.events()).with("oldest", backlog.oldest());
  }

  private static String describe(EventBacklog backlog) {
    if (backlog.oldest().isEmpty()) {
      return "No events are waiting.";
    }
    Instant oldest = backlog.oldest().get().truncatedTo(ChronoUnit.SECONDS);
    return "Waiting: %s, the oldest from %s."
        .formatted(SafeText.count(backlog.events(), "event"), oldest);
  }
}
