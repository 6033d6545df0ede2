package dev.penstock.benchmarks.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * The work that every contender does: it decodes an order, prices it, checks the sale, and encodes
 * it or sets the order aside. The peers use Penstock's own codecs, so that the figures compare the
 * loops and not two JSON libraries.
 */
final class OrderWork {
  static final long MAX_TOTAL = 1_000_000;
  static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: sales
      version: 1.0.0
      status: active
      schema:
        - name: sales
          properties:
            - {name: order_id, logicalType: integer, required: true}
            - {name: customer, logicalType: string, required: true, logicalTypeOptions: {maxLength: 40}}
            - name: country
              logicalType: string
              quality: [{metric: invalidValues, arguments: {validValues: [CH, DE, FR, SG]}, mustBe: 0}]
            - name: total
              logicalType: integer
              logicalTypeOptions: {minimum: 1}
              quality: [{type: custom, engine: penstock, implementation: {metric: max, mustBeLessThan: 1000000}}]
            - {name: placed_at, logicalType: timestamp, required: true}
      """;

  private static final List<String> COUNTRIES = List.of("CH", "DE", "FR", "SG");
  private static final Set<String> VALID_COUNTRIES = Set.copyOf(COUNTRIES);
  private static final Instant START = Instant.parse("2024-03-01T00:00:00Z");

  record Order(
      long orderId,
      String customer,
      String country,
      int quantity,
      long unitPrice,
      Instant placedAt) {}

  record Sale(long orderId, String customer, String country, long total, Instant placedAt) {
    static Sale of(Order order) {
      return new Sale(
          order.orderId(),
          order.customer(),
          order.country(),
          order.quantity() * order.unitPrice(),
          order.placedAt());
    }
  }

  private final RecordDecoder<Order> decoder;
  private final RowEncoder encoder;

  OrderWork(KafkaConnection connection) {
    RecordCodecs codecs = RecordCodecs.of(connection, ZoneOffset.UTC);
    decoder = codecs.decoder(StreamSpec.RecordFormat.JSON, Order.class, Optional.empty());
    encoder =
        codecs.encoder(
            "",
            new StreamSpec.TopicEncoding(
                StreamSpec.RecordFormat.JSON, Optional.empty(), Optional.empty()),
            List.of("order_id", "placed_at"));
  }

  /** The order with a number. One in 1,000 is not JSON, and four in 1,000 break a rule. */
  static byte[] order(long id) {
    String json =
        "{\"order_id\":"
            + id
            + ",\"customer\":\"customer-"
            + id * 31 % 50_000
            + "\",\"country\":\""
            + COUNTRIES.get((int) (id % 4))
            + "\",\"quantity\":"
            + (id % 250 == 7 ? 0 : 1 + id % 9)
            + ",\"unit_price\":"
            + (100 + id % 9_000)
            + ",\"placed_at\":\""
            + START.plusMillis(id * 10)
            + "\"}";
    return (id % 1_000 == 1 ? json.substring(1) : json).getBytes(UTF_8);
  }

  /** Returns the sale, or throws a {@link BadRecordException}. */
  Sale checked(byte[] value) {
    Sale sale = Sale.of(decoder.decode(value).value());
    if (sale.customer() == null
        || sale.customer().length() > 40
        || sale.placedAt() == null
        || sale.total() < 1
        || (sale.country() != null && !VALID_COUNTRIES.contains(sale.country()))) {
      throw new BadRecordException("its sale breaks a rule");
    }
    if (sale.total() >= MAX_TOTAL) {
      throw new IllegalStateException("A total is too large.");
    }
    return sale;
  }

  static byte[] key(Sale sale) {
    return Long.toString(sale.orderId()).getBytes(UTF_8);
  }

  byte[] value(Sale sale) {
    return encoder.value(sale);
  }

  static Headers letterHeaders(BadRecordException fault, int partition, long offset) {
    return new RecordHeaders()
        .add("reason", fault.reason().getBytes(UTF_8))
        .add("position", (partition + ":" + offset).getBytes(UTF_8));
  }
}
