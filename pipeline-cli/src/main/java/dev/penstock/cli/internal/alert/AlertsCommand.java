package dev.penstock.cli.internal.alert;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.alert.AlertMessage;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "alerts", description = "Show, send, test and discard alerts.")
public final class AlertsCommand extends BaseCommand {
  private static final int MAX_LISTED = 10_000;

  @Command(name = "list", description = "List the alerts that wait, and then those lately sent.")
  void list(
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    List<StoredAlert> alerts = store().alerts().list(limit);
    print(
        alerts.stream().map(AlertsCommand::view).toList(),
        table(alerts).render("No alerts.", limit));
  }

  @Command(
      name = "send",
      description =
          "Look for dead workers, missed deadlines and stale assets, and send what waits. Exits 75 if some still does.")
  int send() {
    store().alerts().noticeDeadWorkers();
    store().alerts().notice(true);
    Map<String, String> environment = session().settings().environment();
    int sent = new AlertDelivery(store(), environment).sendAll();
    List<StoredAlert> left =
        store().alerts().list(MAX_LISTED).stream()
            .filter(alert -> alert.state() == AlertState.WAITING)
            .toList();
    ChannelVariables variables = new ChannelVariables(environment);
    StringBuilder text = new StringBuilder("Sent " + SafeText.count(sent, "message") + ".");
    Map<String, Integer> waiting = new TreeMap<>();
    left.forEach(alert -> waiting.merge(alert.channel(), 1, Integer::sum));
    waiting.forEach(
        (channel, count) ->
            text.append("\nStill waiting for %s: %s.".formatted(channel, count))
                .append(
                    variables.hasAddress(channel)
                        ? " 'pipeline alerts list' shows why."
                        : " " + ChannelVariables.variable(channel) + " holds no address here."));
    print(new JsonObject().with("sent", sent).with("waiting", waiting), text.toString());
    return (left.isEmpty() ? ExitCode.OK : ExitCode.RETRYABLE).value();
  }

  @Command(name = "test", description = "Send a test message to a channel, from this machine.")
  void test(
      @Parameters(paramLabel = "CHANNEL", description = "The channel's name.") String channel) {
    session().requireNoStore("pipeline alerts test");
    AlertMessage message = AlertDelivery.test(channel, session().settings().environment());
    print(message.json(), "The channel " + message.channel() + " accepted a test message.");
  }

  @Command(name = "discard", description = "Give up an unsent alert, or all those of a channel.")
  void discard(
      @Parameters(paramLabel = "ID", arity = "0..1", description = "The alert's id.")
          Optional<String> id,
      @Option(names = "--channel", paramLabel = "NAME", description = "All of this channel's.")
          Optional<String> channel,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    int count = store().alerts().discard(id, channel, reason);
    print(
        new JsonObject().with("discarded", count),
        "Discarded " + SafeText.count(count, "alert") + ".");
  }

  private static TextTable table(List<StoredAlert> alerts) {
    TextTable table =
        new TextTable("ALERT", "CHANNEL", "STATE", "QUEUED", "TRIES", "ABOUT", "LAST ERROR");
    for (StoredAlert alert : alerts) {
      table.add(
          alert.id(),
          alert.channel(),
          alert.state(),
          alert.queuedAt(),
          alert.tries(),
          AlertMessage.headline(alert.content()),
          alert.lastError().orElse(""));
    }
    return table;
  }

  private static JsonObject view(StoredAlert alert) {
    return AlertMessage.of(alert, Optional.empty())
        .json()
        .with("state", alert.state())
        .with("queuedAt", alert.queuedAt())
        .with("tries", alert.tries())
        .with("lastError", alert.lastError())
        .with("endedAt", alert.endedAt());
  }
}
