package dev.penstock.spark.internal.stream.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.spark.internal.quality.FrameCells;
import dev.penstock.spark.internal.stream.screen.ScreenedRows;
import dev.penstock.spark.internal.stream.screen.SinkDemands;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Writes each step to topics with Spark's Kafka sink, once the store has decided it. That sink has
 * no transactions and no marker, so a step that is not confirmed is written again.
 */
public final class KafkaStepSink implements SparkStepSink {
  private static final StructType RECORD =
      new StructType().add("key", DataTypes.BinaryType).add("value", DataTypes.BinaryType);

  /** Encodes one output's rows on an executor. The {@code spec} is its definition as JSON. */
  private record TopicOutput(
      KafkaConnection connection,
      String spec,
      String topic,
      ZoneId zone,
      int batchBytes,
      boolean compacted)
      implements SinkDemands {
    TopicEncoder encoder() {
      return TopicEncoder.of(
          JsonCodec.read(spec, OutputSpec.class),
          topic,
          RecordCodecs.of(connection, zone),
          new TopicLimits(batchBytes, compacted));
    }

    @Override
    public RowTest open() {
      TopicEncoder encoder = encoder();
      return row -> {
        try {
          var unused = encoder.write(row);
          return null;
        } catch (BadRecordException e) {
          return e.reason();
        }
      };
    }
  }

  private record EncodeTask(TopicOutput output, FrameCells cells)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> rows) {
      TopicEncoder encoder = output.encoder();
      return StreamSupport.stream(
              Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
          .map(row -> encoder.write(cells.read(row)))
          .map(encoded -> RowFactory.create(encoded.key(), encoded.value()))
          .iterator();
    }
  }

  private final StreamSession session;
  private final KafkaCluster cluster;
  private final Map<String, TopicOutput> outputs = new HashMap<>();

  public KafkaStepSink(StreamSession session, KafkaCluster cluster) {
    this.session = session;
    this.cluster = cluster;
    PipelineSpec stream = session.claim().spec();
    List<String> topics =
        session.claim().launched().layouts().stream().map(AssetLayout::location).toList();
    var unused = cluster.describe(topics);
    Map<String, TopicLimits> limits = cluster.limits(topics);
    for (int i = 0; i < topics.size(); i++) {
      OutputSpec spec = stream.outputs().get(i);
      TopicLimits own = requireNonNull(limits.get(topics.get(i)));
      TopicOutput output =
          new TopicOutput(
              cluster.connection(),
              JsonCodec.write(spec),
              topics.get(i),
              stream.timeline().zone(),
              own.batchBytes(),
              own.compacted());
      // This refuses a wrong definition, and registers an Avro schema, before any row is read.
      output.encoder();
      outputs.put(spec.asset(), output);
    }
  }

  @Override
  public StreamState recover() throws IOException {
    return session.recover(
        (storeId, state) -> state.head().map(head -> head.marker(storeId, Map.of())));
  }

  @Override
  public Optional<StepMarker> marker() {
    return session.state().head().map(head -> head.marker(session.storeId(), Map.of()));
  }

  @Override
  public SinkDemands demands(String asset) {
    return requireNonNull(outputs.get(asset));
  }

  @Override
  public StagedStep stage(StepMarker marker, Map<String, ScreenedRows> rows) {
    return new StagedStep() {
      @Override
      public Optional<Map<String, OffsetRanges>> commit(DecidedStep step) {
        Map<String, OffsetRanges> written = new HashMap<>();
        if (step.submission().reset()) {
          // The store needs the ends to record the rows that a restored store has lost track of.
          outputs.forEach((asset, output) -> written.put(asset, ends(output)));
        }
        rows.forEach(
            (asset, own) ->
                written.put(asset, write(requireNonNull(outputs.get(asset)), own.passed())));
        return Optional.of(written);
      }

      @Override
      public void discard() {}
    };
  }

  /** Spark does not tell the records' offsets, so the range is that of the topic's growth. */
  private OffsetRanges write(TopicOutput output, Dataset<Row> rows) {
    OffsetRanges before = ends(output);
    Map<String, String> options = new HashMap<>(Map.of("topic", output.topic()));
    output
        .connection()
        .producerSettings()
        .forEach((key, value) -> options.put("kafka." + key, value));
    FrameCells cells = new FrameCells(rows, name -> true);
    cells
        .select(rows)
        .mapPartitions(new EncodeTask(output, cells), Encoders.row(RECORD))
        .write()
        .format("kafka")
        .options(options)
        .save();
    OffsetRanges after = ends(output);
    Map<Integer, Long> from = new HashMap<>(after.to());
    from.replaceAll((partition, end) -> Math.min(end, before.to().getOrDefault(partition, 0L)));
    return new OffsetRanges(output.topic(), after.topicId(), from, after.to());
  }

  private OffsetRanges ends(TopicOutput output) {
    StreamPosition.TopicOffsets ends =
        requireNonNull(cluster.logEnds(List.of(output.topic())).topics().get(output.topic()));
    return new OffsetRanges(output.topic(), ends.topicId(), ends.offsets(), ends.offsets());
  }
}
