package dev.penstock.spark;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.spark.internal.input.KafkaJars;
import dev.penstock.spark.internal.session.SessionBinding;
import dev.penstock.spark.internal.stream.StreamLaunch;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;

/**
 * Runs a stream on Spark Structured Streaming. Each of Spark's batches is one step: its rows are
 * screened, the gate judges them, and only then do readers see them. The definition needs {@code
 * runtime: spark} and a {@code stream} section, and the job needs {@code pipeline-kafka} and
 * Spark's Kafka connector.
 *
 * <pre>{@code
 * SparkStream stream = SparkStream.of(run, spark);
 * Dataset<Row> cases = stream.read("silver.case", schema);
 * stream.write("gold.breaches", cases.where("overdue"));
 * }</pre>
 *
 * <p>Use it on the job's thread, and let what it throws end the job.
 */
public final class SparkStream {
  private final StreamLaunch launch;
  private OutputMode mode = OutputMode.Append();

  private SparkStream(StreamLaunch launch) {
    this.launch = launch;
  }

  /**
   * Takes the stream over from the job that ran it last, and ties the session to the run as {@link
   * SparkAssets} does. Call it once.
   *
   * @throws PipelineException if the definition is not that of a stream on Spark
   * @throws JobFailure if the sink or an input does not match what the store has
   */
  public static SparkStream of(Run run, SparkSession spark)
      throws IOException, InterruptedException {
    RunServices services = RunServices.of(run);
    if (services.stream().settings().spark().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run %s with SparkStream: its definition is for another engine. Set 'runtime: spark'."
              .formatted(services.spec().pipelineId()));
    }
    KafkaJars.require("run the stream " + services.spec().pipelineId());
    SessionBinding.of(services, spark);
    return new SparkStream(new StreamLaunch(services, spark));
  }

  /**
   * An input's records, as a streaming frame. A field that a record lacks is null, and one that the
   * schema lacks is ignored. A record that does not fit the schema becomes a dead letter.
   *
   * @throws PipelineException if the definition does not declare the input
   */
  public Dataset<Row> read(String asset, StructType schema) {
    return launch.read(asset, schema);
  }

  /** Sets the query's output mode, which is otherwise append. Update suits a table that merges. */
  public SparkStream outputMode(OutputMode outputMode) {
    mode = outputMode;
    return this;
  }

  /**
   * Runs the query that gives these rows, and writes them to the stream's only output. It returns
   * when somebody stops the stream.
   *
   * @throws JobFailure if the checkpoint does not match what the store has, a step is blocked, or
   *     the job has lost the stream or was told to end
   * @throws Exception if the query fails
   */
  public void write(String asset, Dataset<?> rows) throws Exception {
    launch.write(asset, rows.toDF(), mode);
  }

  /**
   * As {@link #write(String, Dataset)}, for several outputs, which each step commits together.
   *
   * @param outputs is given each batch of the rows, as a frame that is not streaming, and returns
   *     each output's rows by asset. An output that it leaves out gets none. It may be called again
   *     for the same batch
   */
  public void write(Dataset<?> rows, Function<Dataset<Row>, Map<String, Dataset<Row>>> outputs)
      throws Exception {
    launch.write(rows.toDF(), outputs, mode);
  }
}
