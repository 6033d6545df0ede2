package dev.penstock.runtime.internal.spec;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the {@code notify} section of a definition. */
final class NotifyReader {
  private static final int MAX_CHANNELS = 20;

  private NotifyReader() {}

  static List<NotifyRule> read(YamlFields root, boolean stream) {
    // A deadline that is written wrongly has its own message, so only its presence counts here.
    boolean hasDeadline =
        root.node("schedule").orElse(null) instanceof YamlNode.YamlMapping schedule
            && schedule.entries().containsKey("deadline");
    List<NotifyRule> rules = new ArrayList<>();
    Set<String> channels = new HashSet<>();
    for (YamlFields item : root.mappings("notify")) {
      String channel = channel(item);
      if (!channel.isEmpty() && !channels.add(channel)) {
        item.problem(
            "channel", "the channel '" + channel + "' is listed twice; give it one 'when' for all");
      }
      rules.add(new NotifyRule(channel, occasions(item, hasDeadline, stream)));
      item.refuseUnknownKeys();
    }
    if (rules.size() > MAX_CHANNELS) {
      root.problem("notify", "'notify' takes at most " + MAX_CHANNELS + " channels");
    }
    if (hasDeadline
        && rules.stream().noneMatch(rule -> rule.when().contains(AlertOccasion.DEADLINE))) {
      root.mapping("schedule")
          .problem(
              "deadline",
              "nobody is told of this 'deadline'; add a channel under 'notify' with 'deadline' in its 'when'");
    }
    return List.copyOf(rules);
  }

  /** What is no name may be the address itself, which is a secret and so is not quoted. */
  private static String channel(YamlFields item) {
    String written = item.requiredText("channel");
    if (NameRules.isValid(written)) {
      return NotifyRule.channelName(written);
    }
    if (!written.isBlank()) {
      item.problem(
          "channel",
          "'channel' takes a name such as oncall, whose address goes in the variable PIPELINE_CHANNEL_ONCALL");
    }
    return "";
  }

  private static List<AlertOccasion> occasions(
      YamlFields item, boolean hasDeadline, boolean stream) {
    Set<AlertOccasion> when = EnumSet.noneOf(AlertOccasion.class);
    if (!item.has("when")) {
      Optional<String> unused = item.text("when");
      if (stream) {
        return List.of(
            AlertOccasion.FAILED,
            AlertOccasion.BLOCKED,
            AlertOccasion.DOWN,
            AlertOccasion.STALLED,
            AlertOccasion.LAGGING);
      }
      return hasDeadline
          ? List.of(AlertOccasion.FAILED, AlertOccasion.BLOCKED, AlertOccasion.DEADLINE)
          : List.of(AlertOccasion.FAILED, AlertOccasion.BLOCKED);
    }
    List<String> words =
        item.node("when").orElseThrow() instanceof YamlNode.YamlScalar
            ? item.text("when").stream().toList()
            : item.texts("when");
    String choices =
        Stream.of(AlertOccasion.values())
            .filter(it -> stream ? it != AlertOccasion.DEADLINE : !it.isHealth())
            .map(AlertOccasion::word)
            .collect(joining(", "));
    if (words.isEmpty()) {
      item.problem("when", "'when' needs at least one of: " + choices);
    }
    for (String word : words) {
      Stream.of(AlertOccasion.values())
          .filter(known -> known.word().equalsIgnoreCase(word))
          .findFirst()
          .ifPresentOrElse(
              when::add,
              () ->
                  item.problem(
                      "when", "when " + SafeText.quote(word) + " is not one of: " + choices));
    }
    when.stream()
        .filter(it -> it.isHealth() && !stream)
        .forEach(it -> item.problem("when", "'" + it.word() + "' is only for a stream; remove it"));
    if (when.contains(AlertOccasion.DEADLINE) && stream) {
      item.problem("when", "a stream has no 'deadline'; use 'lagging'");
    } else if (when.contains(AlertOccasion.DEADLINE) && !hasDeadline) {
      item.problem("when", "'deadline' needs 'schedule.deadline', such as 2h");
    }
    return List.copyOf(when);
  }
}
