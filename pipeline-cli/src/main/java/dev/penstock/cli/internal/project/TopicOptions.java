package dev.penstock.cli.internal.project;

import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that an input and an output of a stream have in common. */
final class TopicOptions {
  @Option(names = "--topic", paramLabel = "NAME", description = "A stream's Kafka topic.")
  private Optional<String> topic = Optional.empty();

  @Option(
      names = "--event-time",
      paramLabel = "FIELD",
      description = "In a stream, the field that says when an event happened.")
  private Optional<String> eventTime = Optional.empty();

  boolean isNamed() {
    return topic.isPresent();
  }

  void addTo(Map<String, Object> keys) {
    topic.ifPresent(name -> keys.put("topic", name));
    eventTime.ifPresent(name -> keys.put("event_time", name));
  }
}
