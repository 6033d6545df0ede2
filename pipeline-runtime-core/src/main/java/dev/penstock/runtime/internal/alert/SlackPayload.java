package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The body for an incoming webhook of Slack's. Slack shows the blocks, whose plain text it does not
 * search for mentions or links. Mattermost shows only {@code text}, where a code block does the
 * same.
 */
final class SlackPayload {
  /** Slack refuses a section with more than 3,000 characters. */
  private static final int MAX_SECTION = 3_000;

  private SlackPayload() {}

  static JsonObject of(AlertMessage message) {
    String details = String.join("\n", message.details());
    List<JsonObject> blocks = new ArrayList<>();
    blocks.add(plain(message.title()));
    blocks.add(plain(details));
    Optional<String> link = message.link().map(url -> "<" + escape(url) + "|Open in the console>");
    link.ifPresent(
        text -> blocks.add(section(new JsonObject().with("type", "mrkdwn").with("text", text))));
    // The title is made of names and dates, which hold no sign that could mention anyone.
    String text =
        escape(message.title() + "\n```\n" + details.replace('`', '\'') + "\n```")
            + link.map(it -> "\n" + it).orElse("");
    return new JsonObject()
        .with("text", text)
        .with("blocks", blocks)
        .with("unfurl_links", false)
        .with("unfurl_media", false);
  }

  private static JsonObject plain(String text) {
    return section(
        new JsonObject()
            .with("type", "plain_text")
            .with("text", SafeText.shorten(escape(text), MAX_SECTION))
            .with("emoji", false));
  }

  private static JsonObject section(JsonObject text) {
    return new JsonObject().with("type", "section").with("text", text);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
