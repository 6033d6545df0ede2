package dev.penstock.spark.internal.input;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.read.TopicCursor;
import dev.penstock.kafka.internal.read.TopicLetters;
import dev.penstock.kafka.internal.read.TopicRanges;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.spark.internal.stream.source.RowDecoding;
import dev.penstock.spark.internal.stream.source.SessionSettings;
import dev.penstock.spark.internal.stream.source.TopicSources;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic for a batch run with Spark's Kafka source: the ranges that the run has pinned of a
 * stream's topic, or those after the cursor of {@code mode: read_new}. Records that only delete a
 * key are left out.
 */
final class TopicFrames {
  private static final StructType MISFIT =
      new StructType()
          .add("value", DataTypes.BinaryType)
          .add("partition", DataTypes.IntegerType)
          .add("offset", DataTypes.LongType)
          .add("reason", DataTypes.StringType);

  private final RunServices run;
  private final SparkSession spark;
  private final InputTopic input;
  private final StructType schema;
  private final KafkaConnection connection;

  TopicFrames(RunServices run, SparkSession spark, InputSpec spec, StructType schema) {
    this.run = run;
    this.spark = spark;
    this.schema = schema;
    SessionSettings.hideKafkaSecrets(spark);
    input = InputTopic.of(spec, run::layoutOf).orElseThrow();
    connection = KafkaConnection.of(run.connections(), input.connection());
  }

  /** The pinned records whose event time is in the run's interval. */
  Dataset<Row> pinned(AssetLayout layout, StreamPin pin) {
    Optional<TopicRanges> ranges = TopicRanges.pinned(input.topic(), pin);
    if (ranges.isEmpty()) {
      return spark.createDataFrame(List.<Row>of(), schema);
    }
    try (KafkaCluster cluster = new KafkaCluster(connection)) {
      ranges.get().requireReadable(cluster);
    }
    Optional<Interval> interval = pin.interval().filter(any -> pin.eventTime().isPresent());
    Optional<String> eventTime = pin.eventTime().filter(any -> interval.isPresent());
    return records(ranges.get())
        .mapPartitions(
            new PinnedTask(
                input.topic(),
                RowDecoding.of(spark, connection, input.format(), schema, eventTime, layout.zone()),
                RowDecoding.of(
                    spark, connection, input.format(), new StructType(), eventTime, layout.zone()),
                interval.map(it -> it.start().toEpochMilli()).orElse(Long.MIN_VALUE),
                interval.map(it -> it.end().toEpochMilli()).orElse(Long.MAX_VALUE)),
            Encoders.row(schema));
  }

  /** The records since the last published run, or in a replay that run's dead letters. */
  Dataset<Row> unread() {
    UnreadFrame first =
        run.companion(
            List.of(UnreadFrame.class, input.asset()), UnreadFrame.class, UnreadFrame::new);
    synchronized (first) {
      // A second call must neither move the cursor again nor repeat the letters.
      if (first.rows == null) {
        first.rows = run.records().isReplay() ? replayed() : fromCursor();
      }
      if (!first.rows.schema().catalogString().equals(schema.catalogString())) {
        throw PipelineException.invalid(
            "Cannot read %s again with another schema. Read it once, and select from that frame."
                .formatted(input.asset()));
      }
      return first.rows;
    }
  }

  private static final class UnreadFrame implements RunServices.AttemptResource {
    private @Nullable Dataset<Row> rows;

    @Override
    public void close() {}
  }

  /** The misfits are found first, since the job may never compute all of the frame. */
  private Dataset<Row> fromCursor() {
    RowDecoding decoding = decoding(input.format());
    try (KafkaCluster cluster = new KafkaCluster(connection)) {
      TopicCursor cursor = new TopicCursor(run, input, cluster);
      Dataset<Row> records = records(cursor.ranges());
      LongAccumulator fitting = spark.sparkContext().longAccumulator();
      records
          .mapPartitions(new MisfitTask(decoding, fitting), Encoders.row(MISFIT))
          .toLocalIterator()
          .forEachRemaining(this::reject);
      run.records().read(fitting.sum());
      cursor.ranges().requireSameTopic(cluster);
      cursor.advance();
      return records.mapPartitions(new FittingTask(decoding), Encoders.row(schema));
    }
  }

  private void reject(Row misfit) {
    if (run.spec().deadLetters().isEmpty()) {
      throw undecodable(
          input.topic(),
          misfit,
          misfit.getString(3),
          "Mend the schema, or set such records aside with 'dead_letters: {max_rejected: 100}'");
    }
    new TopicLetters(run, input.asset())
        .reject(
            new ConsumerRecord<>(
                input.topic(), misfit.getInt(1), misfit.getLong(2), null, (byte[]) misfit.get(0)),
            input.format(),
            new BadRecordException(misfit.getString(3)));
  }

  private Dataset<Row> replayed() {
    List<Row> rows = new ArrayList<>();
    new TopicLetters(run, input.asset())
        .replay(decoder(input.format()), decoder(StreamSpec.RecordFormat.JSON))
        .forEachRemaining(rows::add);
    run.records().read(rows.size());
    return spark.createDataFrame(rows, schema);
  }

  private RecordDecoder<Row> decoder(StreamSpec.RecordFormat format) {
    RowDecoding.ValueDecoder decoder = decoding(format).open();
    return value -> new RecordDecoder.Decoded<>(decoder.decode(value), RecordDecoder.NO_TIME);
  }

  private RowDecoding decoding(StreamSpec.RecordFormat format) {
    return RowDecoding.of(
        spark, connection, format, schema, Optional.empty(), run.context().timezone());
  }

  /** Has the columns value, partition and offset. */
  private Dataset<Row> records(TopicRanges ranges) {
    Map<Integer, Long> from = new TreeMap<>();
    Map<Integer, Long> to = new TreeMap<>();
    ranges.ranges().stream()
        .filter(range -> range.from() < range.to())
        .forEach(
            range -> {
              from.put(range.partition(), range.from());
              to.put(range.partition(), range.to());
            });
    Dataset<Row> records =
        from.isEmpty()
            ? spark.createDataFrame(List.<Row>of(), MISFIT)
            : spark
                .read()
                .format("kafka")
                .options(TopicSources.readerOptions(connection))
                .option(
                    "assign", JsonCodec.write(Map.of(ranges.topic(), List.copyOf(from.keySet()))))
                .option("startingOffsets", JsonCodec.write(Map.of(ranges.topic(), from)))
                .option("endingOffsets", JsonCodec.write(Map.of(ranges.topic(), to)))
                .load();
    return records.where(functions.col("value").isNotNull()).select("value", "partition", "offset");
  }

  private record PinnedTask(
      String topic, RowDecoding rows, RowDecoding times, long from, long until)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> records) {
      RowDecoding.ValueDecoder decoder = rows.open();
      RowDecoding.ValueDecoder timeOnly = times.open();
      return mapped(
          records,
          record -> {
            try {
              Row row = decoder.decode((byte[]) record.get(0));
              return isWanted(decoder) ? row : null;
            } catch (BadRecordException e) {
              if (isElsewhere(timeOnly, record)) {
                return null;
              }
              throw undecodable(
                  topic,
                  record,
                  e.reason(),
                  "Mend the schema, or see that only the stream writes that topic");
            }
          });
    }

    /** A row of another interval need not fit this job's schema. */
    private boolean isElsewhere(RowDecoding.ValueDecoder timeOnly, Row record) {
      try {
        Row unused = timeOnly.decode((byte[]) record.get(0));
        return !isWanted(timeOnly);
      } catch (BadRecordException e) {
        return false;
      }
    }

    private boolean isWanted(RowDecoding.ValueDecoder decoder) {
      long millis = decoder.eventTime(0);
      return millis >= from && millis < until;
    }
  }

  private record MisfitTask(RowDecoding decoding, LongAccumulator fitting)
      implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> records) {
      RowDecoding.ValueDecoder decoder = decoding.open();
      return mapped(
          records,
          record -> {
            try {
              Row unused = decoder.decode((byte[]) record.get(0));
              fitting.add(1);
              return null;
            } catch (BadRecordException e) {
              return RowFactory.create(record.get(0), record.get(1), record.get(2), e.reason());
            }
          });
    }
  }

  private record FittingTask(RowDecoding decoding) implements MapPartitionsFunction<Row, Row> {
    @Override
    public Iterator<Row> call(Iterator<Row> records) {
      RowDecoding.ValueDecoder decoder = decoding.open();
      return mapped(
          records,
          record -> {
            try {
              return decoder.decode((byte[]) record.get(0));
            } catch (BadRecordException e) {
              // It is a dead letter already.
              return null;
            }
          });
    }
  }

  /** Leaves out the records for which the function gives null. */
  private static Iterator<Row> mapped(Iterator<Row> records, Function<Row, @Nullable Row> change) {
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(records, Spliterator.ORDERED), false)
        .map(change)
        .filter(Objects::nonNull)
        .iterator();
  }

  private static JobFailure undecodable(String topic, Row record, String reason, String wayOut) {
    return new JobFailure(
        FailureClass.BAD_DATA,
        "Cannot read offset %s:%s of the topic %s: %s. %s."
            .formatted(record.getInt(1), record.getLong(2), topic, reason, wayOut));
  }
}
