package dev.penstock.flink.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.FlinkTransactions;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.support.KafkaServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The topics of one stream on the shared broker, whose names begin with the stream's. */
final class OwnedTopics implements AutoCloseable {
  final KafkaCluster cluster =
      new KafkaCluster(KafkaConnection.of(new NamedConnections(Map.of(), variables()), "main"));
  private final String stream;
  private final RangeReader reader = new RangeReader(cluster, Duration.ofSeconds(60));
  private final Producer<byte[], byte[]> producer =
      new KafkaProducer<>(
          new HashMap<String, Object>(cluster.connection().producerSettings()),
          new ByteArraySerializer(),
          new ByteArraySerializer());

  OwnedTopics(String stream) {
    this.stream = stream;
  }

  static Map<String, String> variables() {
    return Map.of("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress());
  }

  void create(List<String> topics, int partitions) {
    cluster.create(topics.stream().map(it -> new NewTopic(it, partitions, (short) 1)).toList());
  }

  RecordMetadata send(String topic, int partition, String value) throws Exception {
    return producer.send(new ProducerRecord<>(topic, partition, null, value.getBytes(UTF_8))).get();
  }

  /** What a consumer of committed records gets. */
  List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
    Positions.flat(cluster.ends(List.of(topic)))
        .forEach((partition, end) -> reader.read(partition, 0, end, all::add));
    return all;
  }

  /** The broker writes a commit's markers after it has answered. */
  void awaitClosed(List<String> topics) throws Exception {
    Patience.await(
        "no transaction is open", () -> cluster.ends(topics).equals(cluster.logEnds(topics)));
  }

  @Override
  public void close() throws Exception {
    producer.close(Duration.ZERO);
    reader.close();
    new FlinkTransactions(stream).abort(cluster, any -> true);
    try (cluster;
        Admin admin =
            Admin.create(new HashMap<String, Object>(cluster.connection().clientSettings()))) {
      Set<String> all = admin.listTopics().names().get();
      admin.deleteTopics(all.stream().filter(it -> it.startsWith(stream)).toList()).all().get();
    }
  }
}
