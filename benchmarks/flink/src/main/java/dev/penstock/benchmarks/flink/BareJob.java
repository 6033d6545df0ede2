package dev.penstock.benchmarks.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.penstock.benchmarks.flink.CustomerSales.Order;
import dev.penstock.benchmarks.flink.CustomerSales.Sale;
import dev.penstock.kafka.internal.client.TopicLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The peer: the job on Flink alone, with its checks written by hand. It takes nothing from Penstock
 * but the settings of Kafka's clients. It is public for the same reason as {@link CustomerSales}.
 */
public final class BareJob {
  private static final Set<String> COUNTRIES = Set.of("CH", "DE", "FR", "SG");
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(new JavaTimeModule())
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
  private static final ObjectReader ORDERS = JSON.readerFor(Order.class);
  private static final ObjectWriter SALES = JSON.writerFor(Sale.class);

  /** A row in a letter has the names of its Java class, as it has in Penstock's letters. */
  private static final ObjectWriter REJECTED_SALES =
      JSON.copy()
          .setPropertyNamingStrategy(PropertyNamingStrategies.LOWER_CAMEL_CASE)
          .writerFor(Sale.class);

  private static final OutputTag<Letter> LETTERS =
      new OutputTag<>("letters", TypeInformation.of(Letter.class));
  private static final OutputTag<Long> READ = new OutputTag<>("read", Types.LONG);

  /** A record or a row that is set aside. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Letter(byte @Nullable [] key, byte @Nullable [] value, String reason) {}

  /** An order or a letter, since a source has no side output. */
  public record Parsed(@Nullable Order order, @Nullable Letter letter) {}

  private BareJob() {}

  static void build(StreamExecutionEnvironment env, FlinkTrial trial) {
    WatermarkStrategy<Parsed> watermarks =
        WatermarkStrategy.<Parsed>forBoundedOutOfOrderness(Duration.ofSeconds(30))
            .withTimestampAssigner(
                (parsed, sent) ->
                    parsed.order() == null
                        ? Long.MIN_VALUE
                        : parsed.order().placedAt().toEpochMilli())
            .withIdleness(Duration.ofMinutes(1));
    SingleOutputStreamOperator<Order> orders =
        env.fromSource(source(trial), watermarks, "orders").process(new OrderSplitter());
    SingleOutputStreamOperator<Sale> sales = CustomerSales.of(orders).process(new SaleCheck());
    String output = trial.output();
    String letters = trial.letters();
    sales.sinkTo(
        sink(
            trial,
            output,
            (sale, context, time) ->
                new ProducerRecord<>(
                    output, Long.toString(sale.orderId()).getBytes(UTF_8), json(SALES, sale))));
    orders
        .getSideOutput(LETTERS)
        .union(sales.getSideOutput(LETTERS))
        .connect(orders.getSideOutput(READ))
        .flatMap(new LetterLimit())
        .setParallelism(1)
        .sinkTo(
            sink(
                trial,
                letters,
                (letter, context, time) ->
                    new ProducerRecord<>(
                        letters,
                        null,
                        letter.key(),
                        letter.value(),
                        new RecordHeaders().add("reason", letter.reason().getBytes(UTF_8)))))
        .setParallelism(1);
  }

  private static KafkaSource<Parsed> source(FlinkTrial trial) {
    Properties settings = new Properties();
    settings.putAll(trial.connection().consumerSettings());
    settings.remove("auto.offset.reset");
    return KafkaSource.<Parsed>builder()
        .setProperties(settings)
        .setGroupId(trial.name())
        .setTopics(trial.input())
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setDeserializer(new OrderParser())
        .build();
  }

  private static <T> KafkaSink<T> sink(
      FlinkTrial trial, String topic, KafkaRecordSerializationSchema<T> records) {
    Properties settings = new Properties();
    settings.put("transaction.timeout.ms", "900000");
    settings.putAll(trial.connection().transactionSettings(TopicLimits.DEFAULT));
    return KafkaSink.<T>builder()
        .setKafkaProducerConfig(settings)
        .setRecordSerializer(records)
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(topic)
        .build();
  }

  private static byte[] json(ObjectWriter writer, Sale sale) {
    try {
      return writer.writeValueAsBytes(sale);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class OrderParser implements KafkaRecordDeserializationSchema<Parsed> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Parsed> out) {
      out.collect(parse(record));
    }

    @Override
    public TypeInformation<Parsed> getProducedType() {
      return TypeInformation.of(Parsed.class);
    }

    private static Parsed parse(ConsumerRecord<byte[], byte[]> record) {
      try {
        Order order = record.value() == null ? null : ORDERS.readValue(record.value());
        return order == null || order.placedAt() == null
            ? unreadable(record, "has no event time")
            : new Parsed(order, null);
      } catch (IOException e) {
        return unreadable(record, "is not an order");
      }
    }

    private static Parsed unreadable(ConsumerRecord<byte[], byte[]> record, String fault) {
      String reason = record.partition() + ":" + record.offset() + " " + fault;
      return new Parsed(null, new Letter(record.key(), record.value(), reason));
    }
  }

  /** Sets unreadable records aside, and reports how many it has read, a hundred at a time. */
  private static final class OrderSplitter extends ProcessFunction<Parsed, Order> {
    private static final long serialVersionUID = 1;
    private static final long BATCH = 100;

    private long read;

    @Override
    public void processElement(Parsed parsed, Context context, Collector<Order> out) {
      if (read++ % BATCH == 0) {
        context.output(READ, BATCH);
      }
      if (parsed.order() == null) {
        context.output(LETTERS, requireNonNull(parsed.letter()));
      } else {
        out.collect(parsed.order());
      }
    }
  }

  /** The rules of the contract in {@link GatedJob}. */
  private static final class SaleCheck extends ProcessFunction<Sale, Sale> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Sale sale, Context context, Collector<Sale> out) {
      if (sale.customer() == null
          || sale.customer().length() > 40
          || sale.placedAt() == null
          || sale.total() < 1
          || (sale.country() != null && !COUNTRIES.contains(sale.country()))) {
        context.output(
            LETTERS, new Letter(null, json(REJECTED_SALES, sale), "the sale breaks a rule"));
      } else if (sale.total() >= 1_000_000) {
        throw new IllegalStateException("A total is too large.");
      } else {
        out.collect(sale);
      }
    }
  }
}
