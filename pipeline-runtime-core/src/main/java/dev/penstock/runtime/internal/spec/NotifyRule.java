package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.text.NameRules;
import java.util.List;
import java.util.Locale;

/** One item of a definition's {@code notify}: a channel, and the occasions on which it is told. */
public record NotifyRule(String channel, List<AlertOccasion> when) {
  /** Gives all spellings of a channel that share a variable, such as On-Call, one name: on_call. */
  public static String channelName(String written) {
    return NameRules.asVariable(written).toLowerCase(Locale.ROOT);
  }

  /** The channels that a definition tells on this occasion. */
  public static List<String> channels(PipelineSpec spec, AlertOccasion occasion) {
    return spec.alerts().stream()
        .filter(rule -> rule.when().contains(occasion))
        .map(NotifyRule::channel)
        .toList();
  }
}
