package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.RowJson;
import dev.penstock.kafka.internal.recording.InputDecoder;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerScreen;
import dev.penstock.kafka.internal.recording.WorkerTally;
import dev.penstock.kafkastreams.StreamTopology;
import dev.penstock.runtime.PipelineException;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Adds the processors that decode inputs and screen outputs to a job's topology. */
final class ScreenedTopology implements StreamTopology {
  /** What the names of our nodes begin with. */
  static final String PREFIX = "penstock-";

  private final WorkerPlan plan;
  private final KafkaConnection connection;
  private final Supplier<WorkerTally> tallies;
  private final StreamsBuilder builder = new StreamsBuilder();
  private final Properties settings;
  private final Set<String> read = new HashSet<>();
  private final Set<String> written = new HashSet<>();
  private int nodes;

  /** The tallies are those of the calling thread's transaction. */
  ScreenedTopology(WorkerPlan plan, KafkaConnection connection, Supplier<WorkerTally> tallies) {
    this.plan = plan;
    this.connection = connection;
    this.tallies = tallies;
    settings = StreamsSettings.defaults(plan.spec(), connection);
  }

  @Override
  public StreamsBuilder builder() {
    return builder;
  }

  @Override
  public Properties settings() {
    return settings;
  }

  @Override
  public <V> KStream<String, V> read(String asset, Class<V> type) {
    return read(asset, Serdes.String(), type);
  }

  @Override
  public <K, V> KStream<K, V> read(String asset, Serde<K> keys, Class<V> type) {
    String topic = plan.input(asset).topic();
    if (!read.add(asset)) {
      throw PipelineException.invalid(
          "Cannot read %s twice. Use the KStream of the first call in both places."
              .formatted(asset));
    }
    InputSerdes<K, V> serdes =
        new InputSerdes<>(topic, keys, () -> new InputDecoder<>(plan, connection, asset, type));
    // A class that cannot be decoded is refused now, and not at the first record.
    InputDecoder<V> unused = new InputDecoder<>(plan, connection, asset, type);
    KStream<K, InputSerdes.TakenRecord<V>> records =
        builder.stream(
            topic,
            Consumed.with(serdes.keys(), serdes.values())
                .withTimestampExtractor(serdes::stamp)
                .withOffsetResetPolicy(AutoOffsetReset.none())
                .withName(name("read")));
    send(
        plan.letterTopic(),
        records.process(
            () ->
                new ContextualProcessor<K, InputSerdes.TakenRecord<V>, byte[], byte[]>() {
                  @Override
                  public void process(Record<K, InputSerdes.TakenRecord<V>> record) {
                    RecordMetadata place = context().recordMetadata().orElseThrow();
                    InputSerdes.TakenRecord<V> taken = record.value();
                    tallies.get().read(topic, place.partition(), place.offset(), taken.eventTime);
                    if (taken.fault != null) {
                      forward(
                          context(),
                          serdes
                              .decoder()
                              .letter(
                                  place.partition(),
                                  place.offset(),
                                  taken.timestamp,
                                  taken.key,
                                  taken.decoded.bytes(),
                                  List.of(record.headers().toArray()),
                                  taken.fault));
                    }
                  }
                },
            Named.as(name("tally"))));
    return records.processValues(
        () ->
            new ContextualFixedKeyProcessor<K, InputSerdes.TakenRecord<V>, V>() {
              @Override
              public void process(FixedKeyRecord<K, InputSerdes.TakenRecord<V>> record) {
                if (record.value().fault == null) {
                  context().forward(record.withValue(record.value().decoded.value()));
                }
              }
            },
        Named.as(name("decode")));
  }

  @Override
  public void write(String asset, KStream<?, ?> rows) {
    screen(asset, rows);
  }

  private <K, V> void screen(String asset, KStream<K, V> rows) {
    String topic = plan.topicOf(asset);
    // An output that cannot be encoded is refused now, and not at the first row.
    WorkerScreen unused = new WorkerScreen(plan, connection, asset);
    written.add(asset);
    KStream<K, ProducerRecord<byte[], byte[]>> screened =
        rows.process(
            () ->
                new ContextualProcessor<K, V, K, ProducerRecord<byte[], byte[]>>() {
                  @Override
                  public void process(Record<K, V> row) {
                    WorkerScreen screen = tallies.get().screen(asset);
                    context()
                        .forward(
                            row.withValue(
                                row.value() == null
                                    ? screen.delete(row.key())
                                    : screen.write(row.value())));
                  }
                },
            Named.as(name("screen")));
    for (String target : List.of(topic, plan.letterTopic())) {
      send(
          target,
          screened.process(
              () ->
                  new ContextualProcessor<K, ProducerRecord<byte[], byte[]>, byte[], byte[]>() {
                    @Override
                    public void process(Record<K, ProducerRecord<byte[], byte[]>> record) {
                      if (record.value().topic().equals(target)) {
                        forward(context(), record.value());
                      }
                    }
                  },
              Named.as(name("route"))));
    }
  }

  @Override
  @SuppressWarnings("NullAway") // A serde passes null on.
  public <V> Serde<V> serde(Class<V> type) {
    ThreadLocal<RecordDecoder<V>> decoders =
        ThreadLocal.withInitial(
            () -> RecordCodecs.jsonDecoder(type, plan.spec().timeline().zone()));
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : RowJson.keep(value),
        (topic, bytes) -> bytes == null ? null : decoders.get().decode(bytes).value());
  }

  void requireAllUsed() {
    plan.requireAllUsed(read, written);
  }

  private void send(String topic, KStream<byte[], byte[]> records) {
    records.to(
        topic, Produced.with(Serdes.ByteArray(), Serdes.ByteArray()).withName(name("write")));
  }

  /**
   * It is stamped with the time of sending, since retention would delete an old timestamp at once.
   */
  private static void forward(
      ProcessorContext<byte[], byte[]> context, ProducerRecord<byte[], byte[]> record) {
    context.forward(
        new Record<>(
            record.key(), record.value(), context.currentSystemTimeMs(), record.headers()));
  }

  private String name(String role) {
    return PREFIX + role + "-" + nodes++;
  }
}
