package dev.penstock.spark.internal.stream.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.spark.internal.stream.checkpoint.PlannedBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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
  /** The driver holds a step's replayed letters, so a step takes only some. */
  private static final int MAX_REPLAYED = 10_000;

  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
  private static final String ASSET_HEADER = "penstock.letter.asset";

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
    Column header =
        functions.struct(
            functions.lit(ASSET_HEADER).as("key"),
            functions.lit(asset.getBytes(UTF_8)).as("value"));
    Dataset<Row> replayed =
        source(retryTopic, Math.min(maxRecords, MAX_REPLAYED), true)
            .where(functions.array_contains(functions.col("headers"), header));
    String[] columns = {
      "value", "topic", "partition", "offset", "unix_millis(timestamp) AS millis"
    };
    TimeLimits own = new TimeLimits(schema);
    Dataset<Row> rows =
        source(input.topic(), maxRecords, false)
            .selectExpr(columns)
            .union(replayed.selectExpr(columns))
            .mapPartitions(new DecodeTask(decoding, own, scans), Encoders.row(schema));
    LogicalPlan decode = ((SerializeFromObject) rows.queryExecution().analyzed()).child();
    limits.put(((MapPartitions) decode).func(), own);
    return rows;
  }

  /** Learns where the query's watermark applies to the inputs. Call it once, before any batch. */
  public QueryPlanTrace trace(LogicalPlan query, OutputMode mode) {
    return new QueryPlanTrace(limits, query, mode);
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
    limits.values().forEach(each -> each.set(batch.plannedAt().plus(CLOCK_SKEW), late));
  }

  /** What the batch between two positions has read. Call it once that batch is computed. */
  public BatchIntake drain(StreamPosition from, StreamPosition to) {
    List<PartitionScan> all = List.copyOf(scans.value());
    scans.reset();
    return BatchIntake.of(all, from, to, retryTopic);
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
