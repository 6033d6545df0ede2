package dev.penstock.benchmarks.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.KafkaConnection;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Sends numbered orders to a topic. One in 1,000 is not JSON, and four in 1,000 break a rule. The
 * key is the customer, so every job sees a customer's orders in the same sequence.
 */
final class OrderFeed implements AutoCloseable {
  private static final List<String> COUNTRIES = List.of("CH", "DE", "FR", "SG");
  private static final Instant START = Instant.parse("2024-03-01T00:00:00Z");

  private final String topic;
  private final Producer<byte[], byte[]> producer;

  OrderFeed(KafkaConnection connection, String topic) {
    this.topic = topic;
    Map<String, Object> settings = new HashMap<>(connection.producerSettings());
    settings.put("batch.size", 131_072);
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void send(long id) {
    String customer = "customer-" + id * 31 % 50_000;
    String json =
        "{\"order_id\":"
            + id
            + ",\"customer\":\""
            + customer
            + "\",\"country\":\""
            + COUNTRIES.get((int) (id % 4))
            + "\",\"quantity\":"
            + (id % 250 == 7 ? 0 : 1 + id % 9)
            + ",\"unit_price\":"
            + (100 + id % 9_000)
            + ",\"placed_at\":\""
            + START.plusMillis(id * 10)
            + "\"}";
    byte[] value = (id % 1_000 == 1 ? json.substring(1) : json).getBytes(UTF_8);
    var unused = producer.send(new ProducerRecord<>(topic, customer.getBytes(UTF_8), value));
  }

  @Override
  public void close() {
    producer.close();
  }
}
