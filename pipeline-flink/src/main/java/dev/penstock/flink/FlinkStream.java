package dev.penstock.flink;

import dev.penstock.flink.internal.job.JobTopology;
import dev.penstock.flink.internal.job.JobWatcher;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs a stream on Flink. Each checkpoint is one step: its rows are screened, the gate judges them,
 * and only then does Flink commit them. The definition needs {@code runtime: flink}.
 *
 * <pre>{@code
 * FlinkStream stream = FlinkStream.of(env, args);
 * stream.write("gold.breaches", stream.read("silver.case", Case.class).keyBy(Case::id).process(new Breaches()));
 * env.execute();
 * }</pre>
 *
 * <p>Read each input and write each output of the definition once, before {@code env.execute()}. A
 * call that cannot be carried out throws a {@link PipelineException}. Under {@code pipeline run} it
 * ends the JVM instead, as the end of the job does.
 */
public final class FlinkStream {
  private final JobTopology topology;

  private FlinkStream(JobTopology topology) {
    this.topology = topology;
  }

  /**
   * Sets the environment up for the stream: it takes a checkpoint each {@code stream.step}, and
   * restores the latest one unless {@code execution.state-recovery.path} is set. This takes no
   * lease. The job does so when it starts, so it may be submitted detached.
   *
   * @param args as for {@link Pipeline#main}
   */
  public static FlinkStream of(StreamExecutionEnvironment env, String[] args) {
    return of(env, args, System.getenv());
  }

  static FlinkStream of(
      StreamExecutionEnvironment env, String[] args, Map<String, String> variables) {
    return new FlinkStream(JobWatcher.reporting(() -> JobTopology.of(env, args, variables)));
  }

  /**
   * An input's records, with their event times as timestamps, and with watermarks. A record that
   * cannot be read as the class becomes a dead letter.
   *
   * @param type a record, a bean or {@code Map}
   */
  public <T> DataStream<T> read(String asset, Class<T> type) {
    return JobWatcher.reporting(() -> topology.read(asset, type));
  }

  /**
   * Writes to an output that is a topic, or to a folder as files of JSON lines.
   *
   * @param rows records, beans, maps or Flink's {@code Row}s with named fields. A {@code Row} that
   *     retracts deletes its key from a topic
   */
  public <T> void write(String asset, DataStream<T> rows) {
    var unused = JobWatcher.reporting(() -> topology.write(asset, rows));
  }

  /**
   * Writes to an output that is a folder, with a {@code FileSink} of your own on its {@link
   * #folder}.
   */
  public <T> void write(String asset, DataStream<T> rows, Sink<T> sink) {
    writeWith(asset, rows, screened -> screened.sinkTo(sink));
  }

  /**
   * Writes to a folder or an Iceberg table, with a sink that adds itself to a stream.
   *
   * @param sink is given the rows that have passed their screen, and adds a {@code FileSink} or an
   *     {@code IcebergSink} to them. It may convert each row to the sink's type, and must not
   *     change it
   */
  public <T> void writeWith(
      String asset, DataStream<T> rows, Function<DataStream<T>, DataStreamSink<?>> sink) {
    var unused = JobWatcher.reporting(() -> topology.write(asset, rows, sink));
  }

  /** Where an output that is a folder is kept. */
  public Path folder(String asset) {
    return JobWatcher.reporting(() -> topology.folder(asset));
  }
}
