package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class AvroStreamTest extends BrokerTestBase {
  private static final String SCHEMA =
      """
      {"type": "record", "name": "Order", "fields": [
        {"name": "order_id", "type": "long"}, {"name": "amount", "type": "int"},
        {"name": "placed_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "note", "type": ["null", "string"], "default": null}]}
      """;

  private final Schema schema = new Schema.Parser().parse(SCHEMA);
  private final AtomicInteger outage = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private HttpServer registry;

  @BeforeEach
  void serve() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/", this::answer);
    registry.start();
    configure("http://127.0.0.1:" + registry.getAddress().getPort());
    Files.writeString(folder.resolve("order.avsc"), SCHEMA);
    topics(1);
  }

  @AfterEach
  void stopServing() {
    registry.stop(0);
  }

  @Test
  void aRegistryThatIsDownOrRefusesUsMakesNoLetters() throws IOException {
    send(0, avro(7, 1));
    send(0, avro(99, 2));
    send(0, order(3, 1, NOON));
    // Its note claims to be 2 GB long.
    send(0, new byte[] {0, 0, 0, 0, 7, 2, 2, 2, 2, -2, -1, -1, -1, 14});

    outage.set(401);
    assertThat(start(inAvro(), copy).ended().summary())
        .contains("answered with status 401")
        .doesNotContain("hunter22");

    outage.set(503);
    refusals.set(0);
    Launch job = start(inAvro(), copy);
    await(() -> refusals.get() >= 2);
    outage.set(0);
    awaitRead(4);
    stop(job);

    assertThat(settled(out)).extracting(ConsumerRecord::value).containsExactly(avro(8, 1));
    assertThat(letters())
        .extracting(DeadLetterRecord::reason)
        .containsExactly(
            "the registry has no Avro schema with its id, 99",
            "it is not Avro in Confluent's wire format",
            "it does not match its Avro schema, 7");
  }

  /** It needs a real registry, whose address is in the system property. */
  @Test
  @EnabledIfSystemProperty(named = "penstock.registry", matches = ".+")
  void aRealRegistryGivesAndTakesSchemas() throws IOException {
    configure(System.getProperty("penstock.registry"));
    RowEncoder encoder =
        RecordCodecs.of(
                KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"),
                ZoneOffset.UTC)
            .encoder(
                in,
                new StreamSpec.TopicEncoding(
                    StreamSpec.RecordFormat.AVRO, Optional.empty(), Optional.of(SCHEMA)),
                List.of());
    send(0, encoder.value(new Order(1, 5, NOON)));
    send(0, avro(999_999, 2));
    Launch job = start(inAvro(), copy);
    awaitRead(2);
    stop(job);

    assertThat(written()).containsExactly(1);
    assertThat(letters())
        .extracting(DeadLetterRecord::reason)
        .containsExactly("the registry has no Avro schema with its id, 999999");
  }

  private void configure(String url) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("client.properties"),
            "schema.registry.url=" + url + "\nbasic.auth.user.info=me:hunter22\n");
    variables.put("PIPELINE_CONNECTION_MAIN_CONFIG", file.toString());
  }

  private Definition inAvro() {
    return load(
        yaml("")
            .replace("connection: main", "connection: main, format: avro")
            .replace("key:", "schema: order.avsc, key:"));
  }

  /** An order as Avro's own writer encodes it. */
  private byte[] avro(int schemaId, long id) throws IOException {
    GenericData.Record record = new GenericData.Record(schema);
    record.put("order_id", id);
    record.put("amount", 5);
    record.put("placed_at", NOON.toEpochMilli());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
    new GenericDatumWriter<>(schema)
        .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    int fault = outage.get();
    if (!("Basic " + Base64.getEncoder().encodeToString("me:hunter22".getBytes(UTF_8)))
        .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      reply(exchange, 403, Map.of());
    } else if (path.equals("/subjects/" + out + "-value/versions")) {
      reply(exchange, 200, Map.of("id", 8));
    } else if (path.startsWith("/schemas") && fault != 0) {
      refusals.incrementAndGet();
      reply(exchange, fault, Map.of());
    } else if (path.equals("/schemas/ids/7")) {
      reply(exchange, 200, Map.of("schema", SCHEMA));
    } else {
      reply(exchange, 404, Map.of("error_code", 40403));
    }
  }

  private static void reply(HttpExchange exchange, int status, Map<String, ?> body)
      throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(JsonCodec.write(body).getBytes(UTF_8));
    }
  }
}
