package dev.penstock.lineage.internal.send;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.text.Plain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transports that the settings name, opened with the first event and again after a close. */
public final class Backend implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);

  private final LineageConfig config;
  private final List<Sender> senders = new ArrayList<>();

  public Backend(LineageConfig config) {
    this.config = config;
  }

  /**
   * Sends to each transport, even after one has failed.
   *
   * @throws PipelineException unless all have the event
   */
  public void send(OpenLineage.RunEvent event) {
    if (senders.isEmpty()) {
      try {
        open(config.transport());
      } catch (PipelineException e) {
        close();
        throw e;
      }
    }
    List<PipelineException> failures = new ArrayList<>();
    for (Sender sender : senders) {
      try {
        sender.send(event);
      } catch (PipelineException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  @Override
  public void close() {
    senders.forEach(Sender::close);
    senders.clear();
  }

  private void open(Map<String, Object> transport) {
    String type = transport.getOrDefault("type", "").toString();
    switch (type.toLowerCase(Locale.ROOT)) {
      case "http" -> senders.add(new HttpSender(transport));
      case "file" -> senders.add(new FileSender(transport));
      case "kafka" -> senders.add(kafka(transport));
      case "console" -> senders.add(event -> LOG.info("{}", OpenLineageClientUtils.toJson(event)));
      case "composite" ->
          parts(transport.get("transports")).forEach(part -> open(LineageConfig.asMap(part)));
      default ->
          throw Sender.misconfigured(
              (type.isEmpty()
                      ? "a transport has no type"
                      : "Penstock has no transport " + Plain.quote(type))
                  + ". Use http, kafka, file, console or composite, or pass 'pipeline lineage export' on yourself");
    }
  }

  private static Collection<?> parts(@Nullable Object transports) {
    Collection<?> parts =
        transports instanceof List<?> list ? list : LineageConfig.asMap(transports).values();
    if (parts.isEmpty()) {
      throw Sender.misconfigured("a composite transport needs 'transports'");
    }
    return parts;
  }

  private static Sender kafka(Map<String, Object> transport) {
    try {
      return new KafkaSender(transport);
    } catch (NoClassDefFoundError e) {
      throw Sender.misconfigured(
          "the kafka transport needs org.apache.kafka:kafka-clients on the classpath. Add it");
    }
  }
}
