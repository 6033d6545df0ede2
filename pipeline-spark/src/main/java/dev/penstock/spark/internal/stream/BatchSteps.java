package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.kafka.internal.step.WatermarkTracker;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.spark.internal.stream.checkpoint.PlannedBatch;
import dev.penstock.spark.internal.stream.checkpoint.QueryCheckpoint;
import dev.penstock.spark.internal.stream.checkpoint.RestorePoint;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import dev.penstock.spark.internal.stream.screen.HeldFrame;
import dev.penstock.spark.internal.stream.screen.ScreenedRows;
import dev.penstock.spark.internal.stream.source.BatchIntake;
import dev.penstock.spark.internal.stream.source.QueryWindows;
import dev.penstock.spark.internal.stream.source.TopicSources;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a step of each of Spark's batches. One thread at a time may use it. */
final class BatchSteps {
  private static final Logger LOG = LoggerFactory.getLogger("dev.penstock.spark.SparkStream");

  /**
   * What the job has said of its query.
   *
   * @param outputs gives each output's rows in a batch, by asset
   * @param stateful whether it may hold rows back. If not, Spark runs no batch for its own new
   *     watermark
   */
  record QueryShape(
      Function<Dataset<Row>, Map<String, Dataset<Row>>> outputs,
      boolean hasWatermark,
      boolean stateful,
      QueryWindows windows) {}

  private final RunServices run;
  private final InputWatch inputs;
  private final TopicSources sources;
  private final SparkLetters letters;
  private final SparkStepCommitter committer;
  private final QueryCheckpoint checkpoint;
  private final WatermarkTracker watermarks;
  private final NewestTimes times = new NewestTimes(InstantSource.system());

  BatchSteps(
      RunServices run,
      InputWatch inputs,
      TopicSources sources,
      SparkLetters letters,
      SparkStepCommitter committer,
      QueryCheckpoint checkpoint) {
    this.run = run;
    this.inputs = inputs;
    this.sources = sources;
    this.letters = letters;
    this.committer = committer;
    this.checkpoint = checkpoint;
    watermarks =
        new WatermarkTracker(
            run.stream().settings(),
            inputs.topics(),
            Optional.of(committer.head()),
            InstantSource.system());
  }

  QueryCheckpoint checkpoint() {
    return checkpoint;
  }

  /** Returns once the batch is committed, by this call or an earlier one. */
  void take(Dataset<Row> batch, long id, QueryShape query)
      throws IOException, InterruptedException {
    RestorePoint point = point();
    if (id == point.batch()) {
      limitTimes(id, checkpoint.planned(id));
      LOG.info(
          "Spark repeats batch {}, which is committed already. Its rows are not written again.",
          id);
      // Spark saves the query's state only as the rows are computed.
      long unused = batch.count();
      return;
    }
    if (id != point.batch() + 1) {
      throw new JobFailure(
          FailureClass.TRANSIENT,
          "Cannot commit Spark's batch %s after batch %s: the checkpoint was moved or changed while this job ran. Launch the stream again."
              .formatted(id, point.batch()));
    }
    PlannedBatch planned = checkpoint.planned(id);
    limitTimes(id, planned);
    StreamPosition from = committer.head().position();
    StreamPosition to = position(planned, from);
    ReplayedRows again = letters.replayed(from, to);
    List<HeldFrame> held = new ArrayList<>();
    try {
      Map<String, ScreenedRows> outputs =
          screen(
              batch,
              query,
              (asset, frame) ->
                  again.addedTo(asset, frame, () -> sources.replayedRows(asset, frame, from, to)),
              held);
      BatchIntake intake = sources.drain(from, to);
      intake
          .newest()
          .forEach(
              (partition, millis) -> times.saw(partition.topic(), partition.partition(), millis));
      Optional<Instant> watermark = watermark(to, query, planned.watermark());
      committer.commit(
          new StepDraft(
              StepDraft.StepRole.ROUTINE,
              to,
              watermark,
              restorePoint(
                  new RestorePoint(
                      point.queryId(),
                      id,
                      query.stateful(),
                      point
                          .progress()
                          .after(
                              planned.watermark(),
                              intake.leadMillis(),
                              intake.timestamps(),
                              query.windows()::oldestOpen))),
              intake.records() + again.count(),
              outputs,
              again.withReturned(intake.undecodable())));
    } finally {
      held.forEach(HeldFrame::close);
    }
  }

  /**
   * Commits a step with no rows if the watermark has moved without a batch, as when a partition has
   * become idle.
   */
  void whileQuiet(QueryShape query) throws IOException, InterruptedException {
    RestorePoint point = point();
    StepSubmission head = committer.head();
    Optional<Instant> sparks = Optional.empty();
    if (query.hasWatermark() && point.batch() != RestorePoint.NO_BATCH) {
      sparks =
          query.stateful()
              ? checkpoint.planned(point.batch()).watermark()
              : checkpoint.watermarkAfter(point.batch());
    }
    Optional<Instant> watermark = watermark(head.position(), query, sparks);
    if (!watermark.equals(head.watermark())) {
      committer.commit(
          StepDraft.empty(
              StepDraft.StepRole.ROUTINE, head.position(), watermark, restorePoint(point)));
    }
  }

  /** Whether the next batch is the first after a reset, and reads records again. */
  boolean readsAgain() {
    RestorePoint point = point();
    return point.batch() == RestorePoint.NO_BATCH
        && committer.head().position().distanceTo(point.progress().restart().read()) > 0;
  }

  /** Whether Spark has noted the last committed batch. Any thread may ask. */
  boolean isCheckpointed() throws IOException {
    return checkpoint.isFinished(point().batch());
  }

  /** Fails, and names them, if offsets that the stream has yet to read are gone. */
  void requireReadable() {
    var unused = inputs.offsets().resume(committer.head().position(), false);
  }

  private void limitTimes(long batch, PlannedBatch planned) throws IOException {
    sources.limitTimes(
        planned, batch == 0 ? Optional.empty() : Optional.of(checkpoint.planned(batch - 1)));
  }

  /** Computes the batch just once, whatever the outputs make of it. */
  private Map<String, ScreenedRows> screen(
      Dataset<Row> batch,
      QueryShape query,
      BiFunction<String, Dataset<Row>, Dataset<Row>> withReplayed,
      List<HeldFrame> held) {
    HeldFrame whole = HeldFrame.of(batch);
    held.add(whole);
    Map<String, Dataset<Row>> frames = query.outputs().apply(whole.rows());
    if (!frames.containsValue(whole.rows())) {
      // An output may read only a part of the batch, or none of it.
      long unused = whole.rows().count();
    }
    Map<String, ScreenedRows> outputs = new HashMap<>();
    frames.forEach(
        (asset, frame) -> {
          if (run.spec().outputs().stream().noneMatch(output -> output.asset().equals(asset))) {
            throw PipelineException.invalid(
                "Cannot write %s: the definition has no such output. Declare it.".formatted(asset));
          }
          Dataset<Row> rows = withReplayed.apply(asset, frame);
          HeldFrame own = whole;
          if (!rows.equals(whole.rows())) {
            own = HeldFrame.of(rows);
            held.add(own);
          }
          outputs.put(asset, committer.screen(asset, own));
        });
    return outputs;
  }

  /**
   * The earlier of the slowest partition's watermark and Spark's. Spark's alone would pass a
   * backlog, since it follows the fastest partition, and the query may hold rows back until it is
   * reached.
   */
  private Optional<Instant> watermark(
      StreamPosition position, QueryShape query, Optional<Instant> sparks) {
    watermarks.upstream(inputs.reportedHeads());
    watermarks.upstream(run.stream().upstream());
    Optional<Instant> own = watermarks.advance(times.finish(), position, inputs.logEnds(position));
    Optional<Instant> next =
        query.hasWatermark()
            ? own.flatMap(time -> sparks.map(it -> Collections.min(List.of(time, it))))
            : own;
    return StateProgress.later(next, committer.head().watermark());
  }

  private static StreamPosition position(PlannedBatch planned, StreamPosition before) {
    if (!planned.ends().keySet().equals(before.topics().keySet())) {
      throw PipelineException.invalid(
          "Cannot commit a step: the query reads the topics %s, and the stream has %s. Build the query on SparkStream.read of each input, and on no other source."
              .formatted(planned.ends().keySet(), before.topics().keySet()));
    }
    Map<String, StreamPosition.TopicOffsets> topics = new TreeMap<>(before.topics());
    topics.replaceAll(
        (topic, known) ->
            new StreamPosition.TopicOffsets(
                known.topicId(), Objects.requireNonNull(planned.ends().get(topic))));
    return new StreamPosition(topics);
  }

  private RestorePoint point() {
    return RestorePoint.of(committer.head()).orElseThrow();
  }

  private Map<String, String> restorePoint(RestorePoint point) {
    Map<String, String> entries = new TreeMap<>(watermarks.restorePoint());
    entries.putAll(point.entries());
    return entries;
  }
}
