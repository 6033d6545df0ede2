package dev.penstock.runtime.internal.alert;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.alert.AlertContent;
import dev.penstock.runtime.internal.model.alert.AlertEvent;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An alert in words, as every kind of channel sends it.
 *
 * @param details one line each, as "Label: text"
 * @param link its page in the console
 * @param content empty for a test
 */
public record AlertMessage(
    String id,
    String channel,
    String title,
    List<String> details,
    Optional<String> link,
    Optional<String> environment,
    Optional<AlertContent> content) {

  /** Words an alert. It links to the console if that has an address, which ends in no slash. */
  public static AlertMessage of(StoredAlert alert, Optional<String> console) {
    AlertContent content = alert.content();
    return new AlertMessage(
        alert.id(),
        alert.channel(),
        alert.environment().map(name -> "[" + name + "] ").orElse("") + headline(content),
        details(content),
        console.map(root -> root + page(content)),
        alert.environment(),
        Optional.of(content));
  }

  static AlertMessage test(String channel, Optional<String> console) {
    return new AlertMessage(
        UniqueIds.next(),
        channel,
        "A test of the channel " + channel,
        List.of("Cause: Someone ran 'pipeline alerts test'. Nothing is wrong."),
        console,
        Optional.empty(),
        Optional.empty());
  }

  /** Such as "orders 2026-07-03: failed", or "orders backfill: 97 failed, 3 blocked". */
  public static String headline(AlertContent content) {
    AlertEvent latest = content.latest();
    String name = content.pipelineId() + (content.backfillId().isPresent() ? " backfill" : "");
    if (content.total() == 1) {
      String subject = latest.subject().equals(name) ? "" : latest.subject();
      return (name + " " + subject).strip() + ": " + outcome(latest.occasion());
    }
    return content.occasions().stream()
        .map(occasion -> content.counts().get(occasion.word()) + " " + outcome(occasion))
        .collect(joining(", ", name + ": ", ""));
  }

  /** The whole message as plain text. */
  public String text() {
    return title + "\n" + String.join("\n", details) + link.map(url -> "\nLink: " + url).orElse("");
  }

  /** The body of a webhook. The manual describes its keys, so they may only be added to. */
  public JsonObject json() {
    Optional<AlertEvent> latest = content.map(AlertContent::latest);
    return new JsonObject()
        .with("id", id)
        .with("channel", channel)
        .with("occasion", content.map(it -> it.occasions().get(0).word()).orElse("test"))
        .with("environment", environment)
        .with("pipeline", content.map(AlertContent::pipelineId))
        .with("owner", content.map(AlertContent::owner))
        .with("at", latest.map(AlertEvent::at))
        .with("interval", latest.flatMap(AlertEvent::interval))
        .with("runId", latest.flatMap(AlertEvent::runId))
        .with("backfillId", content.flatMap(AlertContent::backfillId))
        .with("approvalId", latest.flatMap(AlertEvent::approvalId))
        .with("asset", latest.flatMap(AlertEvent::asset))
        .with("cause", latest.map(AlertEvent::cause))
        .with("next", content.map(AlertMessage::next).orElse(List.of()))
        .with("counts", content.map(AlertContent::counts).orElse(Map.of()))
        .with(
            "first",
            content.stream().flatMap(it -> it.first().stream()).map(AlertMessage::json).toList())
        .with("link", link)
        .with("title", title)
        .with("text", text());
  }

  private static JsonObject json(AlertEvent event) {
    return new JsonObject()
        .with("occasion", event.occasion().word())
        .with("interval", event.interval())
        .with("runId", event.runId())
        .with("asset", event.asset())
        .with("cause", event.cause());
  }

  private static String outcome(AlertOccasion occasion) {
    return switch (occasion) {
      case FAILED, BLOCKED, DOWN, STALLED, LAGGING, STALE, RECOVERED -> occasion.word();
      case DEADLINE -> "not published in time";
      case APPROVAL -> "waiting for approval";
    };
  }

  private static List<String> details(AlertContent content) {
    AlertEvent latest = content.latest();
    List<String> lines = new ArrayList<>();
    if (content.total() > 1 && !latest.subject().isEmpty()) {
      int more = content.total() - content.first().size();
      lines.add(
          content.first().stream()
              .map(AlertEvent::subject)
              .collect(joining(", ", "For: ", more > 0 ? " and " + more + " more" : "")));
      lines.add("Latest: " + latest.subject() + ", " + outcome(latest.occasion()));
    }
    lines.add("Cause: " + latest.cause());
    next(content).forEach(command -> lines.add("Next: " + command));
    lines.add("Owner: " + SafeText.shorten(content.owner(), 200));
    lines.add("Time: " + latest.at().truncatedTo(ChronoUnit.SECONDS));
    return lines.stream().map(SafeText::line).toList();
  }

  private static List<String> next(AlertContent content) {
    if (content.backfillId().isEmpty() || content.total() == 1) {
      return content.latest().next();
    }
    String id = content.backfillId().get();
    return content.occasions().equals(List.of(AlertOccasion.APPROVAL))
        ? List.of("pipeline backfills show " + id, "pipeline approvals list")
        : List.of(
            "pipeline backfills show " + id, "pipeline backfills resume " + id + " --retry-failed");
  }

  /** Ids and the names of assets hold no sign that a URL would need escaped. */
  private static String page(AlertContent content) {
    AlertEvent latest = content.latest();
    return content
        .backfillId()
        .filter(id -> content.total() > 1)
        .map(id -> "/backfills/" + id)
        .or(() -> latest.approvalId().map(id -> "/approvals/" + id))
        .or(
            () ->
                Optional.of("/pipelines/" + content.pipelineId())
                    .filter(any -> latest.occasion().isHealth()))
        .or(() -> latest.runId().map(id -> "/runs/" + id))
        .or(() -> latest.asset().map(asset -> "/assets/" + asset))
        .orElse("/");
  }
}
