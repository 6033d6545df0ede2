package dev.penstock.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.support.LineageBackend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    Process kafka = start(broker);
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker, "auto.offset.reset", "earliest"),
            new StringDeserializer(),
            new StringDeserializer())) {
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
    } finally {
      kafka.destroyForcibly().waitFor();
    }
  }

  private Process start(String broker) throws Exception {
    Path settings =
        Files.writeString(
            folder.resolve("kafka.properties"),
            """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
        advertised.listeners=PLAINTEXT://%1$s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%2$s
        log.dirs=%3$s
        """
                .formatted(
                    broker, LineageBackend.down().replace("http://", ""), folder.resolve("kafka")));
    assertThat(
            java(
                    "kafka.tools.StorageTool",
                    "format",
                    "-t",
                    "AAAAAAAAAAAAAAAAAAAAAg",
                    "-c",
                    settings.toString())
                .waitFor())
        .isZero();
    return java("kafka.Kafka", settings.toString());
  }

  private Process java(String... arguments) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
    words.addAll(List.of(arguments));
    return new ProcessBuilder(words)
        .redirectErrorStream(true)
        .redirectOutput(new File("target/kafka.log"))
        .start();
  }
}
