package dev.penstock.kafka.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.stream.SharedTopics;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Failure;
import dev.penstock.support.KafkaServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A store, and topics of its own on the shared broker, for each test. */
@Timeout(120)
@SuppressWarnings("NullAway.Init")
abstract class TopicReadTestBase {
  final String id = "t" + UUID.randomUUID().toString().substring(0, 8);
  final Map<String, Object> settings = Map.of("bootstrap.servers", KafkaServer.sharedAddress());
  final Admin admin = Admin.create(settings);
  final Map<String, String> variables =
      new HashMap<>(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress()));
  @TempDir Path folder;
  ControlPlane store;

  @BeforeEach
  void open() {
    store = JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open();
  }

  @AfterEach
  void close() throws Exception {
    try (admin;
        ControlPlane closing = store) {
      SharedTopics.delete(admin, id);
    }
  }

  PipelineRuntime runtime() {
    return PipelineRuntime.builder(store).home(folder.resolve("home")).variables(variables).build();
  }

  /** Loads a definition in which ID stands for this test's prefix. */
  Definition yaml(String text) throws IOException {
    return Definition.load(
        Files.writeString(
            folder.resolve("pipeline.yaml"), "owner: data-team\n" + text.replace("ID", id)));
  }

  void create(String topic, int partitions) throws Exception {
    try (KafkaCluster cluster =
        new KafkaCluster(KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"))) {
      await(() -> cluster.find(List.of(id + topic)).isEmpty());
      cluster.create(List.of(new NewTopic(id + topic, partitions, (short) 1)));
    }
  }

  void recreate(String topic, int partitions) throws Exception {
    admin.deleteTopics(List.of(id + topic)).all().get();
    create(topic, partitions);
  }

  void expire(String topic, int partition, long before) throws Exception {
    admin
        .deleteRecords(
            Map.of(new TopicPartition(id + topic, partition), RecordsToDelete.beforeOffset(before)))
        .all()
        .get();
  }

  KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> all = new HashMap<>(settings);
    all.putAll(more);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  ProducerRecord<byte[], byte[]> record(String topic, int partition, String value) {
    return new ProducerRecord<>(
        id + topic, partition, null, value.replace('\'', '"').getBytes(UTF_8));
  }

  void send(String topic, int partition, String... values) throws Exception {
    try (var producer = producer(Map.of("enable.idempotence", "false", "retry.backoff.ms", "10"))) {
      for (String value : values) {
        producer.send(record(topic, partition, value)).get();
      }
    }
  }

  static void assertExit(RunResult result, ExitCode code) {
    assertThat(result.exitCode()).as(result.summary()).isEqualTo(code);
  }

  static void assertFails(RunResult result, String message) {
    assertThat(result.run().failure().map(Failure::message).orElse(result.summary()))
        .contains(message);
    assertExit(result, ExitCode.FAILED);
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }
}
