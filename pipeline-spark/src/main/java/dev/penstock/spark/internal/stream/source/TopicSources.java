package dev.penstock.spark.internal.stream.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.spark.internal.stream.checkpoint.PlannedBatch;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;

/** Gives the inputs of a stream as frames, each with its replayed letters among its records. */
public final class TopicSources {
  /** The driver reads a step's replayed letters too, so a step takes only some. */
  private static final int MAX_REPLAYED = 10_000;

  private final SparkSession spark;
  private final PipelineSpec stream;
  private final KafkaConnection connection;
  private final List<InputTopic> inputs;
  private final StreamPosition start;
  private final String retryTopic;
  private final CollectionAccumulator<PartitionScan> scans;
  private final Map<Object, TimeLimits> limits = new HashMap<>();

  /** Only a new checkpoint begins at {@code start}. Any other knows its own offsets. */
  public TopicSources(
      SparkSession spark,
      PipelineSpec stream,
      KafkaConnection connection,
      List<InputTopic> inputs,
      StreamPosition start) {
    this.spark = spark;
    this.stream = stream;
    this.connection = connection;
    this.inputs = inputs;
    this.start = start;
    retryTopic = new StreamTopics(stream.pipelineId()).retry();
    scans = spark.sparkContext().collectionAccumulator();
  }

  /** The options by which Spark's connector reads committed records, and fails if any are lost. */
  public static Map<String, String> readerOptions(KafkaConnection connection) {
    Map<String, String> options = new HashMap<>(Map.of("failOnDataLoss", "true"));
    connection.consumerSettings().forEach((key, value) -> options.put("kafka." + key, value));
    // After each poll Spark seeks to both ends of the partition. That drops what was fetched and
    // not yet polled. At the end of a topic it also waits behind a fetch for records to come.
    Map<String, String> given = connection.clientSettings();
    options.put("kafka.max.poll.records", given.getOrDefault("max.poll.records", "10000"));
    options.put("kafka.fetch.max.wait.ms", given.getOrDefault("fetch.max.wait.ms", "10"));
    // Spark sets these itself, and refuses them.
    options.keySet().removeAll(Set.of("kafka.auto.offset.reset", "kafka.enable.auto.commit"));
    return options;
  }

  public Dataset<Row> read(String asset, StructType schema) {
    InputTopic input =
        inputs.stream()
            .filter(it -> it.asset().equals(asset))
            .findFirst()
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot read %s as a stream: the inputs that are topics are %s. Declare it, or read a table or a folder with SparkAssets."
                            .formatted(asset, inputs.stream().map(InputTopic::asset).toList())));
    RowDecoding decoding =
        RowDecoding.of(
            spark, connection, input.format(), schema, input.eventTime(), stream.timeline().zone());
    int maxRecords = stream.stream().flatMap(StreamSpec::spark).orElseThrow().maxRecords();
    TimeLimits own = new TimeLimits(schema);
    Dataset<Row> rows =
        records(
                source(input.topic(), maxRecords, false),
                functions.expr("unix_millis(timestamp)"),
                functions.lit(false))
            .union(lettersOf(asset, source(retryTopic, Math.min(maxRecords, MAX_REPLAYED), true)))
            .mapPartitions(
                new DecodeTask(decoding, input.topic(), false, own, scans), Encoders.row(schema));
    LogicalPlan decode = ((SerializeFromObject) rows.queryExecution().analyzed()).child();
    limits.put(((MapPartitions) decode).func(), own);
    return rows;
  }

  /**
   * The rows that were replayed for an output between two positions, with the columns of its frame.
   * A letter that does not fit them is among the undecodable records of {@link #drain}.
   *
   * @throws PipelineException if the frame has a type that JSON cannot carry
   */
  public Dataset<Row> replayedRows(
      String asset, Dataset<Row> frame, StreamPosition from, StreamPosition to) {
    StructType schema = frame.schema().asNullable();
    RowDecoding decoding =
        RowDecoding.of(
            spark,
            connection,
            StreamSpec.RecordFormat.JSON,
            schema,
            Optional.empty(),
            stream.timeline().zone());
    Map<Integer, Long> ends = Objects.requireNonNull(to.topics().get(retryTopic)).offsets();
    Map<Integer, Long> starts = new HashMap<>(ends);
    starts.replaceAll(
        (partition, end) ->
            Positions.offset(from, new TopicPartition(retryTopic, partition)).orElse(0L));
    Dataset<Row> letters =
        frame
            .sparkSession()
            .read()
            .format("kafka")
            .options(readerOptions(connection))
            .option("assign", JsonCodec.write(Map.of(retryTopic, List.copyOf(ends.keySet()))))
            .option("startingOffsets", JsonCodec.write(Map.of(retryTopic, starts)))
            .option("endingOffsets", JsonCodec.write(Map.of(retryTopic, ends)))
            .option("includeHeaders", true)
            .load();
    String parts = new StreamTopics(stream.pipelineId()).deadLetters();
    return lettersOf(asset, letters)
        .mapPartitions(
            new DecodeTask(decoding, parts, true, new TimeLimits(schema), scans),
            Encoders.row(schema));
  }

  /** Learns where the query's watermark applies to the inputs. Call it once, before any batch. */
  public QueryPlanTrace trace(LogicalPlan query, OutputMode mode) {
    return new QueryPlanTrace(limits, query, mode);
  }

  /** Sets aside the new records of windows that a reset has cut. Call it before any batch. */
  public void limitTimes(StateProgress.QueryRestart restart) {
    limits.values().forEach(each -> each.set(restart));
  }

  /**
   * Sets which times the next batch lets into the query. The limits follow from Spark's offset log
   * alone, so a batch that is repeated sets the same records aside.
   *
   * @param previous the batch before it, by whose watermark Spark drops rows unless told otherwise
   */
  public void limitTimes(PlannedBatch batch, Optional<PlannedBatch> previous) {
    Optional<Instant> late =
        Boolean.parseBoolean(spark.conf().get("spark.sql.streaming.statefulOperator.allowMultiple"))
            ? previous.flatMap(PlannedBatch::watermark)
            : batch.watermark();
    limits
        .values()
        .forEach(
            each -> each.set(batch.plannedAt().plusMillis(NewestTimes.CLOCK_SKEW_MILLIS), late));
  }

  /** What the batch between two positions has read. Call it once that batch is computed. */
  public BatchIntake drain(StreamPosition from, StreamPosition to) {
    List<PartitionScan> all = List.copyOf(scans.value());
    scans.reset();
    return BatchIntake.of(all, from, to, retryTopic);
  }

  private static Dataset<Row> lettersOf(String asset, Dataset<Row> retried) {
    Column originalMillis =
        functions.expr(
            "coalesce(try_cast(string(get(filter(headers, h -> h.key = '%stimestamp'), 0).value) AS bigint), unix_millis(timestamp))"
                .formatted(DeadLetterRecord.HEADER_PREFIX));
    return records(
        retried.where(hasHeader("asset", asset)), originalMillis, hasHeader("omitted", "true"));
  }

  /** Gives the columns that {@link DecodeTask} takes. */
  private static Dataset<Row> records(Dataset<Row> source, Column millis, Column omitted) {
    return source
        .withColumn("millis", millis)
        .withColumn("omitted", omitted)
        .selectExpr("value", "topic", "partition", "offset", "millis", "omitted");
  }

  private static Column hasHeader(String name, String value) {
    return functions.array_contains(
        functions.col("headers"),
        functions.struct(
            functions.lit(DeadLetterRecord.HEADER_PREFIX + name).as("key"),
            functions.lit(value.getBytes(UTF_8)).as("value")));
  }

  private Dataset<Row> source(String topic, int maxRecords, boolean withHeaders) {
    Map<Integer, Long> offsets = Objects.requireNonNull(start.topics().get(topic)).offsets();
    return spark
        .readStream()
        .format("kafka")
        .options(readerOptions(connection))
        .option("subscribe", topic)
        .option("startingOffsets", JsonCodec.write(Map.of(topic, offsets)))
        .option("maxOffsetsPerTrigger", maxRecords)
        .option("includeHeaders", withHeaders)
        .load();
  }
}
