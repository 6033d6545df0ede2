package dev.penstock.lineage.internal.send;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.ConnectedSubscriber.SubscriberUnavailable;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends through the transport that the settings name, which it opens at the first event. */
public final class ConfiguredSender implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);
  private static final Map<String, String> KEYS =
      Map.of(
          "http",
              "url endpoint auth headers custom_headers urlParams compression timeoutInMillis timeout sslContext proxy",
          "file", "location log_file_path logFilePath",
          "kafka", "topicName topic messageKey properties config",
          "console", "",
          "composite", "transports continueOnFailure");

  private final LineageConfig config;
  private final Set<String> warned = new HashSet<>();
  private @Nullable EventSender sender;

  public ConfiguredSender(LineageConfig config) {
    this.config = config;
  }

  /**
   * Returns once the backend has the event.
   *
   * @throws PipelineException otherwise
   */
  public void send(OpenLineage.RunEvent event) {
    if (sender == null) {
      try {
        sender = open(config.transport());
      } catch (PipelineException e) {
        throw new SubscriberUnavailable(e.exitCode(), String.valueOf(e.getMessage()));
      }
    }
    sender.send(event);
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.close();
      sender = null;
    }
  }

  private EventSender open(Map<String, Object> transport) {
    String type = transport.getOrDefault("type", "").toString().toLowerCase(Locale.ROOT);
    if (!KEYS.containsKey(type)) {
      throw EventSender.misconfigured(
          (type.isEmpty()
                  ? "a transport has no type"
                  : "Penstock has no transport " + SafeText.quote(type))
              + ". Use http, kafka, file, console or composite, or pass 'pipeline lineage export' on yourself");
    }
    // An unknown key is only a warning, since another client may read the same file.
    List<String> known = List.of(("type name " + KEYS.get(type)).split(" ", 0));
    transport.keySet().stream()
        .filter(key -> !known.contains(key) && warned.add(key))
        .forEach(
            key ->
                LOG.warn(
                    "Penstock does not read {} of the OpenLineage transport{}.",
                    SafeText.quote(key),
                    SpellingHint.hint(key, known)));
    return switch (type) {
      case "http" -> new HttpSender(transport);
      case "file" -> new FileSender(transport);
      case "kafka" -> kafka(transport);
      case "console" -> event -> LOG.info("{}", OpenLineageClientUtils.toJson(event));
      default -> composite(transport);
    };
  }

  private EventSender composite(Map<String, Object> transport) {
    CompositeSender all =
        new CompositeSender(
            new ArrayList<>(),
            Boolean.parseBoolean(String.valueOf(transport.get("continueOnFailure"))));
    try {
      parts(transport.get("transports"))
          .forEach(part -> all.parts().add(open(LineageConfig.asMap(part))));
      return all;
    } catch (PipelineException e) {
      all.close();
      throw e;
    }
  }

  private static Collection<?> parts(@Nullable Object transports) {
    Collection<?> parts =
        transports instanceof List<?> list ? list : LineageConfig.asMap(transports).values();
    if (parts.isEmpty()) {
      throw EventSender.misconfigured("a composite transport needs 'transports'");
    }
    return parts;
  }

  private static EventSender kafka(Map<String, Object> transport) {
    try {
      return new KafkaSender(transport);
    } catch (NoClassDefFoundError e) {
      throw EventSender.misconfigured(
          "the kafka transport needs org.apache.kafka:kafka-clients on the classpath. Add it");
    }
  }
}
