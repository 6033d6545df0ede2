package dev.penstock.kafka.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.MarkerSkipper;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.step.WatermarkTracker;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds up the workers' reports, and records them as steps. A step keeps its place among the
 * reports, so after a crash or an outage of the store each report still counts once. It is for the
 * job's thread.
 */
public final class StepRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration LONGEST_POLL = Duration.ofMillis(100);
  private static final Duration LONGEST_WIND_DOWN = Duration.ofSeconds(30);

  private final RunServices run;
  private final StreamSession session;
  private final KafkaCluster cluster;
  private final WindowGate gate;
  private final StartingOffsets offsets;
  private final Optional<RecorderPoint> earlier;
  private final WorkerPlan plan;
  private final ProgressTopic reports;
  private final MarkerSkipper skipper;
  private final WatermarkTracker watermark;
  private final Map<String, OffsetRanges> ends = new TreeMap<>();
  private final Map<TopicPartition, Long> consumed = new HashMap<>();
  private final Map<TopicPartition, Long> newest = new HashMap<>();
  private ReportedRows rows = new ReportedRows();
  private StreamPosition position;
  private long reportedAt;
  private boolean running;

  /** What an engine does with the recorder of its attempt. */
  public interface RecordedJob {
    void run(StepRecorder recorder) throws Exception;
  }

  private StepRecorder(RunServices run, KafkaCluster cluster, List<InputTopic> inputs)
      throws IOException {
    this.run = run;
    this.cluster = cluster;
    session = run.stream();
    gate = new WindowGate(run.spec());
    StreamTopics own = new StreamTopics(run.spec().pipelineId());
    offsets =
        new StartingOffsets(cluster, own, inputs.stream().map(InputTopic::topic).toList(), false);
    own.prepare(cluster);
    StreamState state = session.recover(this::headMarker);
    position = state.resumePosition();
    earlier = state.latest().flatMap(RecorderPoint::of);
    boolean keepsEpoch =
        reset().isEmpty() && session.settings().engine() == StreamSpec.StreamEngine.KAFKA_STREAMS;
    long epoch =
        earlier
            .filter(it -> keepsEpoch && it.engine() == session.settings().engine())
            .map(RecorderPoint::epoch)
            .orElse(state.nextStep());
    Map<String, String> topics = new TreeMap<>();
    session
        .claim()
        .launched()
        .layouts()
        .forEach(layout -> topics.put(layout.asset(), layout.location()));
    plan = WorkerPlan.of(run.spec(), epoch, inputs, topics, cluster);
    findEnds();
    watermark =
        new WatermarkTracker(
            session.settings(),
            inputs,
            state.latest().filter(any -> reset().isEmpty()).map(StepRecorder::withoutWatermark),
            InstantSource.system());
    reports =
        new ProgressTopic(
            cluster, own.pipelineId(), earlier.map(RecorderPoint::reports), reset().isPresent());
    skipper = new MarkerSkipper(cluster);
  }

  /** Takes the stream over from the job that ran it last, and lends the recorder to an engine. */
  public static void run(Run given, StreamSpec.StreamEngine engine, RecordedJob job)
      throws Exception {
    RunServices run = RunServices.of(given);
    PipelineSpec spec = run.spec();
    requireEngine(spec, engine);
    List<InputTopic> inputs = InputTopic.allOf(spec, run::layoutOf);
    KafkaConnection connection =
        KafkaConnection.of(run.connections(), PlainStreamJob.connectionOf(spec, inputs));
    try (KafkaCluster cluster = new KafkaCluster(connection)) {
      try (StepRecorder recorder = new StepRecorder(run, cluster, inputs)) {
        job.run(recorder);
      } catch (InterruptException e) {
        throw new InterruptedException();
      } catch (KafkaException e) {
        throw cluster.failure("go on with " + spec.pipelineId(), e);
      }
    }
  }

  public static void requireEngine(PipelineSpec spec, StreamSpec.StreamEngine engine) {
    if (spec.stream().filter(it -> it.engine() == engine).isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run %s with this job: its definition is for another engine. Set 'runtime: %s'."
              .formatted(spec.pipelineId(), engine.runtime()));
    }
  }

  /** The failure of a stream that needs a reset. */
  public static JobFailure cannotGoOn(String pipelineId, String cause) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot go on with %s: %s. Choose where to go on: pipeline streams reset %1$s --to earliest|latest|TIME --reason TEXT"
            .formatted(pipelineId, cause));
  }

  public WorkerPlan plan() {
    return plan;
  }

  public KafkaCluster cluster() {
    return cluster;
  }

  /** The reset that this launch has to carry out. */
  public Optional<ResetTarget> reset() {
    return session.state().orders().approvedReset().map(StreamOrders.ResetOrder::target);
  }

  /** The restore point of the last step, if this engine made that. */
  public Optional<Map<String, String>> kept() {
    return earlier
        .filter(it -> it.engine() == session.settings().engine())
        .map(RecorderPoint::kept);
  }

  /** The position of the last step, moved on by the reports that have been read since. */
  public StreamPosition position() {
    Map<String, StreamPosition.TopicOffsets> topics = new TreeMap<>(position.topics());
    consumed.forEach(
        (partition, offset) ->
            topics.computeIfPresent(
                partition.topic(),
                (name, known) -> {
                  Map<Integer, Long> moved = new TreeMap<>(known.offsets());
                  moved.merge(partition.partition(), offset, Math::max);
                  return new StreamPosition.TopicOffsets(known.topicId(), moved);
                }));
    return new StreamPosition(topics);
  }

  /**
   * Finds where to start, as the definition and a reset say.
   *
   * @param known how far the input is read
   * @param committed how far the engine itself says that it is
   * @throws JobFailure if an input was made anew, or no longer has the offsets
   */
  public StreamPosition start(StreamPosition known, Optional<StreamPosition> committed) {
    boolean atLatest = session.settings().startsAtLatest();
    StreamPosition start =
        reset()
            .map(target -> offsets.reset(target, known, committed, atLatest))
            .orElseGet(() -> offsets.resume(known, atLatest));
    return start.within(cluster.logEnds(offsets.inputs()));
  }

  /** The progress of a launch that has read nothing yet. */
  public InputStanding startingAt(StreamPosition start) {
    return new InputStanding(start, Optional.empty(), watermark.restorePoint());
  }

  /** Moves a position in the inputs past what no reader of committed records gets. */
  public StreamPosition pastMarkers(StreamPosition from) {
    StreamPosition stable = cluster.ends(offsets.inputs());
    return Positions.map(
        from,
        (partition, offset) ->
            skipper.next(partition, offset, Positions.offset(stable, partition).orElse(0L)));
  }

  /** Reads all reports that have been sent by now. It waits for open transactions to end. */
  public void catchUp(RunningEngine engine) {
    for (long end = reports.end(); reports.cursor().offset() < end; ) {
      poll(engine, LONGEST_POLL);
    }
  }

  /** Records the start, runs the engine, and returns once somebody has stopped the stream. */
  public void follow(StreamPosition start, RunningEngine engine) throws Exception {
    position = start;
    consumed.clear();
    record(startingAt(start), engine);
    if (session.isStopOrdered()) {
      return;
    }
    reportEnds(engine);
    engine.start();
    running = true;
    while (!session.isStopOrdered()) {
      step(engine, session.settings().step());
    }
    long deadline = System.nanoTime() + LONGEST_WIND_DOWN.toNanos();
    while ((!engine.windDown() || engine.isShared()) && System.nanoTime() - deadline < 0) {
      step(engine, LONGEST_POLL);
    }
    catchUp(engine);
    recordIfMoved(engine);
    engine.confirmed(session.state().position());
  }

  @Override
  public void close() {
    reports.close();
    skipper.close();
  }

  private void step(RunningEngine engine, Duration length) throws Exception {
    boolean stopping = session.isStopOrdered();
    long deadline = System.nanoTime() + length.toNanos();
    try {
      do {
        poll(
            engine,
            Duration.ofNanos(
                Math.max(0, Math.min(LONGEST_POLL.toNanos(), deadline - System.nanoTime()))));
        check(engine);
        if (System.nanoTime() - reportedAt >= session.reportPause().toNanos()) {
          reportEnds(engine);
        }
      } while (System.nanoTime() - deadline < 0 && stopping == session.isStopOrdered());
      recordIfMoved(engine);
    } catch (UnansweredException e) {
      if (!running) {
        throw (JobFailure) requireNonNull(e.getCause());
      }
      LOG.warn("No step is recorded until Kafka answers. {}", e.getMessage());
    }
  }

  /** The store's own refusals, and an engine's faults, end the job. This does not. */
  private static final class UnansweredException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private UnansweredException(JobFailure cause) {
      super(cause.getMessage(), cause);
    }
  }

  private static <T> T ask(Supplier<T> kafka) {
    try {
      return kafka.get();
    } catch (JobFailure e) {
      throw e.isRetryable() ? new UnansweredException(e) : e;
    }
  }

  /** An engine's own error for offsets that have expired does not say which they are. */
  private void check(RunningEngine engine) throws Exception {
    try {
      engine.check();
    } catch (Exception e) {
      if (CauseChain.include(e, OffsetOutOfRangeException.class)) {
        catchUp(engine);
        StreamPosition unused = offsets.resume(position(), false);
      }
      throw e;
    }
  }

  private void poll(RunningEngine engine, Duration wait) {
    run.throwIfStopped();
    reports.poll(
        wait,
        report -> {
          rows.add(report);
          if (report.epoch() == plan.epoch()) {
            report.consumed().forEach(it -> consumed.merge(it.place(), it.value(), Math::max));
            report.newest().forEach(it -> newest.merge(it.place(), it.value(), Math::max));
          }
          engine.saw(report);
        });
  }

  private void reportEnds(RunningEngine engine) {
    reportedAt = System.nanoTime();
    watermark.upstream(session.report(ask(() -> cluster.ends(offsets.inputs()))));
    engine.confirmed(session.state().position());
  }

  private InputStanding advance(RunningEngine engine) {
    // Only ends that are fetched after the reading can show that a partition is fully read.
    StreamPosition logEnds = ask(() -> cluster.logEnds(offsets.inputs()));
    logEnds
        .topics()
        .forEach((name, topic) -> offsets.requireSameTopic(position, name, topic.topicId()));
    StreamPosition before = position;
    StreamPosition reported =
        Positions.map(
            logEnds,
            (partition, end) ->
                Math.max(
                    Positions.offset(before, partition).orElse(0L),
                    consumed.getOrDefault(partition, 0L)));
    position = reported.distanceTo(logEnds) == 0 ? reported : skipWhereQuiet(before, reported);
    watermark.upstream(session.upstream());
    Optional<Instant> mark = watermark.advance(newest, position, logEnds);
    newest.clear();
    return engine.settled(new InputStanding(position, mark, watermark.restorePoint()));
  }

  private void recordIfMoved(RunningEngine engine) {
    InputStanding settled = advance(engine);
    StreamState state = session.state();
    boolean heard =
        !state
            .latest()
            .flatMap(RecorderPoint::of)
            .map(RecorderPoint::reports)
            .equals(Optional.of(reports.cursor()));
    if (heard
        || !settled.position().equals(state.position())
        || !latest(settled.watermark()).equals(state.watermark())) {
      record(settled, engine);
    }
  }

  private StreamPosition skipWhereQuiet(StreamPosition before, StreamPosition now) {
    StreamPosition stable = ask(() -> cluster.ends(offsets.inputs()));
    return Positions.map(
        now,
        (partition, offset) ->
            offset > Positions.offset(before, partition).orElse(0L)
                ? offset
                : skipper.next(partition, offset, Positions.offset(stable, partition).orElse(0L)));
  }

  private void record(InputStanding settled, RunningEngine engine) {
    StreamState state = session.state();
    Map<String, WindowGate.MeasuredOutput> measured = new HashMap<>();
    ends.keySet().forEach(asset -> measured.put(asset, rows.measured(asset, gate.rules(asset))));
    WindowGate.JudgedStep judged =
        gate.judge(state, Instant.now(), rows.read(), rows.letters(), measured);
    Optional<String> doubt =
        ends.keySet().stream()
            .flatMap(asset -> rows.doubt(asset, gate.rules(asset)).stream())
            .findFirst();
    boolean broken = doubt.isPresent() || breaksRule(judged);
    InputStanding progress = broken && running ? drain(engine) : settled;
    Map<String, StepSubmission.StepOutput> outputs = new TreeMap<>(judged.outputs());
    outputs.replaceAll(rows::completed);
    Map<String, OffsetRanges> written = new TreeMap<>(ends);
    written.replaceAll((asset, before) -> rows.ranges(before));
    written.forEach((asset, ranges) -> ends.put(asset, ranges.atEnd()));
    RecorderPoint point =
        new RecorderPoint(
            session.settings().engine(),
            plan.epoch(),
            reports.cursor(),
            ends,
            engine.restorePoint());
    StepSubmission step =
        new StepSubmission(
            state.nextStep(),
            UniqueIds.next(),
            reset().isPresent(),
            progress.position(),
            latest(progress.watermark()),
            rows.read(),
            rows.letters(),
            outputs,
            point.addedTo(progress.times()),
            broken ? "" : judged.window());
    rows = new ReportedRows();
    DecidedStep decided = session.decide(step);
    if (doubt.isPresent()) {
      session.invalidate(decided, written, "at step " + decided.number() + ", " + doubt.get());
    } else {
      session.confirm(decided, written);
    }
  }

  /**
   * Takes the rows that are under way into a step that has failed, so that the next launch does not
   * write them again.
   */
  private InputStanding drain(RunningEngine engine) {
    running = false;
    engine.dismissOthers();
    long deadline = System.nanoTime() + LONGEST_WIND_DOWN.toNanos();
    while ((!engine.windDown() || engine.isShared()) && System.nanoTime() - deadline < 0) {
      InputStanding unused = advance(engine);
      poll(engine, LONGEST_POLL);
    }
    catchUp(engine);
    return advance(engine);
  }

  /** Such a step ends the run. Its rows leave the window, or they would also end the next one. */
  private boolean breaksRule(WindowGate.JudgedStep judged) {
    return judged.outputs().values().stream()
        .flatMap(output -> output.checks().stream())
        .anyMatch(
            it ->
                it.outcome() != CheckOutcome.PASSED
                    && it.severity() == Severity.ERROR
                    && (!run.spec().policies().reportOnly()
                        || it.id().equals(StepSubmission.LETTER_CHECK)));
  }

  /** The recorded watermark never moves back. */
  private Optional<Instant> latest(Optional<Instant> mark) {
    return Stream.concat(mark.stream(), session.state().watermark().stream())
        .max(Comparator.naturalOrder());
  }

  /** A step that is decided and not confirmed is made again from its reports. */
  private Optional<StepMarker> headMarker(String storeId, StreamState state) {
    if (state.decided().stream().anyMatch(step -> RecorderPoint.of(step.submission()).isEmpty())) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot go on with %s: the last step of its earlier engine may or may not have committed. Launch the earlier definition once, and stop it."
              .formatted(run.spec().pipelineId()));
    }
    return state
        .head()
        .map(
            head ->
                new StepMarker(
                    storeId,
                    head.number(),
                    head.submission().sinkVersion(),
                    head.submission().position(),
                    Map.of()));
  }

  private void findEnds() {
    StreamPosition now = cluster.logEnds(plan.topics().values());
    plan.topics()
        .forEach(
            (asset, topic) -> {
              StreamPosition.TopicOffsets end = requireNonNull(now.topics().get(topic));
              Optional<OffsetRanges> known =
                  earlier.map(it -> it.ends().get(asset)).filter(it -> it.topic().equals(topic));
              if (reset().isEmpty()
                  && known.filter(it -> !it.topicId().equals(end.topicId())).isPresent()) {
                throw cannotGoOn(
                    run.spec().pipelineId(),
                    "its output topic %s was deleted and made again, so the rows of earlier steps are gone"
                        .formatted(topic));
              }
              ends.put(
                  asset,
                  known
                      .filter(it -> it.topicId().equals(end.topicId()))
                      .orElseGet(
                          () ->
                              new OffsetRanges(
                                  topic, end.topicId(), end.offsets(), end.offsets())));
            });
  }

  /**
   * Beam drops rows that are behind the watermark, so that has to follow from the input that is
   * read again.
   */
  private static StepSubmission withoutWatermark(StepSubmission step) {
    return new StepSubmission(
        step.number(),
        step.version(),
        step.reset(),
        step.position(),
        Optional.empty(),
        0,
        0,
        Map.of(),
        step.restorePoint(),
        "");
  }
}
