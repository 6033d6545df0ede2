package dev.penstock.lineage.internal.send;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.runtime.internal.events.LineageConfig;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends to Kafka and waits for the broker's answer, which the client's own transport does not. */
final class KafkaSender implements EventSender {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final String topic;
  private final Optional<String> key;
  private final KafkaProducer<String, String> producer;

  KafkaSender(Map<String, Object> settings) {
    topic =
        first(settings, "topicName", "topic")
            .orElseThrow(() -> EventSender.misconfigured("the kafka transport needs a 'topicName'"))
            .toString();
    key = first(settings, "messageKey").map(Object::toString);
    Map<String, Object> properties =
        LineageConfig.asMap(first(settings, "properties", "config").orElse(null));
    properties.replaceAll((name, value) -> value.toString());
    properties.putIfAbsent("max.block.ms", Long.toString(TIMEOUT.toMillis()));
    try {
      producer = new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
    } catch (RuntimeException e) {
      throw EventSender.misconfigured(
          "Kafka's producer does not take those 'properties'. Check bootstrap.servers and the security settings");
    }
  }

  @Override
  public void send(OpenLineage.RunEvent event) {
    // One key for a job keeps its events in one partition, and so in order.
    String job = "run:" + event.getJob().getNamespace() + "/" + event.getJob().getName();
    try {
      producer
          .send(new ProducerRecord<>(topic, key.orElse(job), OpenLineageClientUtils.toJson(event)))
          .get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw EventSender.failed("the topic " + topic, "the thread was interrupted");
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      throw EventSender.failed(
          "the topic " + topic,
          "the send failed with " + requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
    }
  }

  /** Drops unsent events. They stay in the store, and must not arrive after later ones. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private static Optional<Object> first(Map<String, Object> settings, String... keys) {
    return Stream.of(keys).flatMap(name -> Stream.ofNullable(settings.get(name))).findFirst();
  }
}
