package dev.penstock.beam;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.support.KafkaServer;
import java.io.File;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DirectRunnerTest extends BeamStreamCases {
  record Slim(long orderId, Instant placedAt) {}

  @Override
  List<String> runnerOptions() {
    return List.of("--runner=DirectRunner", "--targetParallelism=2");
  }

  @Tag("long")
  @Test
  void aClassThatLacksAColumnWritesNothing() {
    createTopics(1);
    sell(DAY, 5, 1);

    assertThat(
            refusal(
                job(
                    stream ->
                        stream
                            .pipeline()
                            .apply(stream.read("raw", Slim.class))
                            .apply(stream.write("orders")))))
        .contains("Slim to orders", "amount");
    assertThat(rows()).isEmpty();
  }

  @Tag("long")
  @Test
  void s15TheClientsOfKafka4AreRefused() throws Exception {
    String broker;
    try (InputStream in = KafkaServer.class.getResourceAsStream("kafka.classpath")) {
      broker = new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    }
    String clients =
        Stream.of(broker.split(File.pathSeparator))
            .filter(jar -> jar.contains("kafka-clients-4"))
            .findFirst()
            .orElseThrow();
    createTopics(1);

    assertThat(failureWith(clients)).contains("KafkaIO reads nothing", "kafka-clients:3.9.1");
  }
}
