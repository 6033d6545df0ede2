package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** The channels that a process has, by its variables {@code PIPELINE_CHANNEL_NAME}. */
public final class ChannelVariables {
  /** The value that declares a channel whose address only other processes have. */
  public static final String ELSEWHERE = "elsewhere";

  private static final String PREFIX = "PIPELINE_CHANNEL_";

  private final Map<String, String> addresses = new TreeMap<>();

  public ChannelVariables(Map<String, String> environment) {
    environment.forEach(
        (variable, value) -> {
          if (variable.startsWith(PREFIX) && !value.isBlank()) {
            addresses.put(
                NotifyRule.channelName(variable.substring(PREFIX.length())), value.strip());
          }
        });
  }

  public static String variable(String channel) {
    return PREFIX + NameRules.asVariable(channel);
  }

  /** Takes the addresses out of the variables of a job whose launcher sends its alerts. */
  public static void withhold(Map<String, String> environment) {
    for (String variable : List.copyOf(environment.keySet())) {
      if (variable.startsWith(PREFIX) && !environment.getOrDefault(variable, "").isBlank()) {
        environment.put(variable, ELSEWHERE);
      }
    }
  }

  /** The names of all channels, sorted, with those whose address is {@link #ELSEWHERE}. */
  public Set<String> names() {
    return addresses.keySet();
  }

  public boolean hasAddress(String channel) {
    return !addresses.getOrDefault(channel, ELSEWHERE).equals(ELSEWHERE);
  }

  /**
   * Refuses definitions that name a channel which neither this process nor the server has, or one
   * whose address here is malformed. The server is asked only if that is needed.
   *
   * @param action completes "Cannot ACTION PIPELINE"
   */
  public void require(String action, List<PipelineSpec> specs, Supplier<Set<String>> ofServer) {
    Set<String> known = new TreeSet<>(names());
    if (specs.stream()
        .flatMap(spec -> spec.alerts().stream())
        .anyMatch(rule -> !known.contains(rule.channel()))) {
      known.addAll(ofServer.get());
    }
    List<String> refusals = new ArrayList<>();
    for (PipelineSpec spec : specs) {
      for (NotifyRule rule : spec.alerts()) {
        objection(rule.channel(), known)
            .ifPresent(
                cause ->
                    refusals.add("Cannot %s %s: %s".formatted(action, spec.pipelineId(), cause)));
      }
    }
    if (!refusals.isEmpty()) {
      throw PipelineException.invalid(String.join("\n", refusals));
    }
  }

  /**
   * Refuses a malformed address, for a process that others rely on to send their alerts.
   *
   * @param action completes "Cannot ACTION"
   */
  public ChannelVariables requireWellFormed(String action) {
    List<String> mistakes =
        names().stream()
            .flatMap(name -> malformation(name).stream())
            .map(cause -> "Cannot " + action + ": " + cause)
            .toList();
    if (!mistakes.isEmpty()) {
      throw PipelineException.invalid(String.join("\n", mistakes));
    }
    return this;
  }

  /**
   * Reads the address of a channel that {@link #hasAddress has one}.
   *
   * @throws ChannelException if it is malformed
   */
  AlertChannel open(String channel) throws ChannelException {
    try {
      return AlertChannel.at(addresses.getOrDefault(channel, ""));
    } catch (ChannelException e) {
      throw new ChannelException(variable(channel) + " " + e.getMessage());
    }
  }

  static String choices(Set<String> known) {
    return known.isEmpty() ? "there is none" : "the choices are " + String.join(", ", known);
  }

  private Optional<String> objection(String channel, Set<String> known) {
    if (!known.contains(channel)) {
      return Optional.of(
          "the channel '%s' is unknown; %s. Set %s to its address, or to '%s' if only other machines have that."
              .formatted(channel, choices(known), variable(channel), ELSEWHERE));
    }
    return malformation(channel);
  }

  /** Says what is wrong with a channel's address here, if it has one. */
  Optional<String> malformation(String channel) {
    try {
      if (hasAddress(channel)) {
        AlertChannel unused = open(channel);
      }
      return Optional.empty();
    } catch (ChannelException e) {
      return Optional.of(e.getMessage() + ".");
    }
  }
}
