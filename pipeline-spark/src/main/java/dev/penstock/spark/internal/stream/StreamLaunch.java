package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.spark.internal.files.RenamingDisk;
import dev.penstock.spark.internal.files.SparkPaths;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.stream.checkpoint.QueryCheckpoint;
import dev.penstock.spark.internal.stream.checkpoint.RestorePoint;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import dev.penstock.spark.internal.stream.sink.FolderStepSink;
import dev.penstock.spark.internal.stream.sink.IcebergStepSink;
import dev.penstock.spark.internal.stream.sink.KafkaStepSink;
import dev.penstock.spark.internal.stream.sink.PostgresStepSink;
import dev.penstock.spark.internal.stream.sink.SparkStepSink;
import dev.penstock.spark.internal.stream.source.QueryPlanTrace;
import dev.penstock.spark.internal.stream.source.SessionSettings;
import dev.penstock.spark.internal.stream.source.TopicSources;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;

/** One attempt at a stream. It fences the sink, gives the job its inputs, and runs its query. */
public final class StreamLaunch {
  private final RunServices run;
  private final InputWatch inputs;
  private final SparkLetters letters;
  private final SparkStepCommitter committer;
  private final FirstStep first;
  private final TopicSources sources;
  private final Set<String> read = new HashSet<>();
  private boolean started;

  /** What it opens is closed with the attempt. */
  public StreamLaunch(RunServices run, SparkSession spark)
      throws IOException, InterruptedException {
    this.run = run;
    StreamSession session = run.stream();
    SessionSettings.hideKafkaSecrets(spark);
    SessionSettings.allowOldTimes(spark);
    inputs = run.companion(InputWatch.class, InputWatch.class, () -> new InputWatch(run));
    SparkStepSink sink = sink(session, spark, inputs.cluster());
    closeWithAttempt(run, sink::close);
    RenamingDisk disk = checkpointDisk(session, spark);
    inputs.prepare();
    letters = new SparkLetters(inputs.cluster(), inputs.own(), inputs.topics());
    closeWithAttempt(run, letters::close);
    committer = new SparkStepCommitter(session, sink, letters);
    first = new FirstStep(run, inputs.offsets(), sink, disk);
    sources =
        new TopicSources(
            spark, run.spec(), inputs.cluster().connection(), inputs.topics(), first.start());
  }

  public Dataset<Row> read(String asset, StructType schema) {
    Dataset<Row> rows = sources.read(asset, schema);
    read.add(asset);
    return rows;
  }

  /** Runs the query for the stream's only output. */
  public void write(String asset, Dataset<Row> rows, OutputMode mode) throws Exception {
    List<String> outputs = run.spec().outputs().stream().map(OutputSpec::asset).toList();
    if (!outputs.equals(List.of(asset))) {
      throw PipelineException.invalid(
          "Cannot write just %s: the stream's outputs are %s. %s."
              .formatted(
                  asset,
                  outputs,
                  outputs.size() == 1
                      ? "Write that"
                      : "Give 'write' a function that returns the rows of each"));
    }
    write(rows, batch -> Map.of(asset, batch), mode);
  }

  public void write(
      Dataset<Row> rows, Function<Dataset<Row>, Map<String, Dataset<Row>>> outputs, OutputMode mode)
      throws Exception {
    String cannot = "Cannot start the query of " + run.spec().pipelineId() + ": ";
    if (started) {
      throw PipelineException.invalid(
          cannot + "a stream has one query. Call 'write' once, with all outputs.");
    }
    List<String> assets = inputs.topics().stream().map(InputTopic::asset).toList();
    if (!read.containsAll(assets) || !rows.isStreaming()) {
      throw PipelineException.invalid(
          cannot
              + "its rows must come from SparkStream.read of each of "
              + assets
              + ". Read them all, or remove one from the definition.");
    }
    if (hasOuterJoinOfStreams(rows.queryExecution().analyzed())) {
      throw PipelineException.invalid(
          cannot
              + "an outer join of two streams holds rows back beyond the watermark, so batch runs would start without them. Use an inner join.");
    }
    started = true;
    QueryPlanTrace plan = sources.trace(rows.queryExecution().analyzed(), mode);
    if (plan.isStateful() && plan.untracedWatermark().isPresent()) {
      throw PipelineException.invalid(
          cannot
              + "the column "
              + plan.untracedWatermark().get()
              + " of withWatermark does not follow from one record by column expressions, so late records could not be set aside. Call withWatermark before any map, explode, join or aggregation.");
    }
    QueryCheckpoint checkpoint = first.commit(committer, plan);
    inputs.startReports();
    StateProgress.QueryRestart restart =
        RestorePoint.of(committer.head()).orElseThrow().progress().restart();
    sources.limitTimes(restart);
    Dataset<Row> query =
        restart.cutUpTo().isPresent()
            ? plan.windows().endingAfter(restart.cutUpTo().get(), rows)
            : rows;
    boolean hasWatermark =
        rows.queryExecution().analyzed().containsPattern(TreePattern.EVENT_TIME_WATERMARK());
    new StreamQuery(
            run,
            new BatchSteps(run, inputs, sources, letters, committer, checkpoint),
            new BatchSteps.QueryShape(outputs, hasWatermark, plan.isStateful(), plan.windows()),
            () ->
                new StateRecovery(
                        run, inputs.offsets(), plan, SinkStanding.level(run.stream().state()))
                    .waysOn(StateRecovery.COMMITTED))
        .run(query.writeStream().outputMode(mode));
  }

  private static boolean hasOuterJoinOfStreams(LogicalPlan plan) {
    return plan.exists(
        node ->
            node instanceof Join join
                && join.left().isStreaming()
                && join.right().isStreaming()
                && join.joinType().sql().contains("OUTER"));
  }

  private static RenamingDisk checkpointDisk(StreamSession session, SparkSession spark)
      throws IOException {
    ClaimedAttempt claim = session.claim();
    String pipelineId = claim.spec().pipelineId();
    AssetLayout output = claim.launched().layouts().get(0);
    String location =
        session
            .settings()
            .spark()
            .flatMap(StreamSpec.SparkSettings::checkpoint)
            .map(claim.references()::resolveOpenly)
            .map(
                text ->
                    LocationSyntax.isUri(text)
                        ? text
                        : claim
                            .site()
                            .localFolder("the checkpoint", text, claim.folder())
                            .toString())
            .orElseGet(
                () ->
                    output.isInPlace() || output.isTopic()
                        ? claim.site().home().resolve("checkpoints").resolve(pipelineId).toString()
                        : output.location() + "/" + FolderStepSink.HIDDEN + "/checkpoint");
    SparkPaths.requireShared(spark, "keep the 'stream.checkpoint' of " + pipelineId, location);
    return RenamingDisk.at(location, SparkSessions.hadoop(spark));
  }

  /** The definition allows only outputs of one kind. */
  private static SparkStepSink sink(StreamSession session, SparkSession spark, KafkaCluster cluster)
      throws IOException {
    AssetLayout output = session.claim().launched().layouts().get(0);
    if (output.isTopic()) {
      return new KafkaStepSink(session, cluster);
    }
    if (!output.isInPlace()) {
      return new FolderStepSink(session, spark);
    }
    return output.connection().isPresent()
        ? new PostgresStepSink(session)
        : new IcebergStepSink(session, spark);
  }

  private static void closeWithAttempt(RunServices run, RunServices.AttemptResource resource) {
    var unused = run.companion(resource, RunServices.AttemptResource.class, () -> resource);
  }
}
