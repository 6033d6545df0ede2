package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.support.KafkaServer;
import dev.penstock.support.LineageBackend;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs the broker that {@code -Plong} puts on the classpath. */
@Tag("long")
@Tag("kafka")
class KafkaTest extends WithBackend {
  @Test
  void anEventLeavesTheQueueOnlyOnceTheBrokerHasIt() throws Exception {
    String broker = LineageBackend.down().replace("http://", "");
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.put("OPENLINEAGE_DISABLED", "true");
    String runId = run(orders(), writes("1,a\n")).run().runId();
    variables.put(
        "OPENLINEAGE__TRANSPORT",
        "{\"type\": \"kafka\", \"topicName\": \"lineage\", \"properties\": {\"bootstrap.servers\": \"%s\", \"max.block.ms\": 1000}}"
            .formatted(broker));
    assertThat(flush().refusal().orElseThrow())
        .hasMessageContaining("the topic lineage", "TimeoutException");

    try (KafkaServer kafka = KafkaServer.start(URI.create("//" + broker).getPort());
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker));
        KafkaConsumer<String, String> consumer =
            new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker, "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
      admin.createTopics(List.of(new NewTopic("lineage", 1, (short) 1))).all().get();
      await("the broker takes both", () -> flush().refusal().isEmpty());
      consumer.assign(List.of(new TopicPartition("lineage", 0)));
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      await(
          "both are read",
          () -> {
            consumer.poll(Duration.ofMillis(200)).forEach(records::add);
            return records.size() >= 2;
          });

      assertThat(records.stream().map(ConsumerRecord::value).distinct())
          .containsExactlyElementsOf(Lineage.events(store, runId));
      assertThat(records).extracting(ConsumerRecord::key).containsOnly("run:default/orders");
    }
  }
}
