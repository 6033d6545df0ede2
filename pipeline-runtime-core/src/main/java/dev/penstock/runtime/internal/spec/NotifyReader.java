package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the {@code notify} section of a definition. */
final class NotifyReader {
  private NotifyReader() {}

  static List<NotifyRule> read(YamlFields root, ScheduleSpec schedule) {
    return root.mappings("notify").stream().map(item -> rule(item, schedule)).toList();
  }

  private static NotifyRule rule(YamlFields item, ScheduleSpec schedule) {
    List<NotifyRule.AlertOccasion> when = new ArrayList<>();
    for (String word : item.texts("when")) {
      Stream.of(NotifyRule.AlertOccasion.values())
          .filter(known -> known.name().equalsIgnoreCase(word))
          .findFirst()
          .ifPresentOrElse(
              when::add,
              () ->
                  item.problem(
                      "when",
                      SafeText.quote(word)
                          + " is not one of: failed, blocked, deadline, stale, approval, recovered"));
    }
    if (when.contains(NotifyRule.AlertOccasion.DEADLINE) && schedule.deadline().isEmpty()) {
      item.problem("when", "'deadline' needs 'schedule.deadline'");
    }
    NotifyRule rule =
        new NotifyRule(SpecReader.required(item, "channel", ValueParsers::name), when);
    item.refuseUnknownKeys();
    return rule;
  }
}
