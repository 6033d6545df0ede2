package dev.penstock.beam.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.beam.BeamStreaming;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.recording.InputStanding;
import dev.penstock.kafka.internal.recording.ProgressTopic;
import dev.penstock.kafka.internal.recording.RunningEngine;
import dev.penstock.kafka.internal.recording.StepRecorder;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.util.SerializableUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pipeline as the holder of the lease runs it. For each position that the sources report, it
 * orders a higher watermark. The position is settled when that watermark has passed every output.
 */
final class BeamEngine implements RunningEngine, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BeamStreaming.class);
  private static final String STATE = "state";
  private static final String RESET = "reset";
  private static final int MAX_AWAITED = 256;

  private final StepRecorder recorder;
  private final WorkerPlan plan;
  private final Pipeline pipeline;
  private final boolean keepsState;
  private final boolean needsState;
  private final long resetAt;
  private final Producer<byte[], byte[]> producer;
  private final NavigableMap<Long, InputStanding> awaited = new TreeMap<>();
  private final CompletableFuture<PipelineResult.State> ended = new CompletableFuture<>();
  private @Nullable PipelineResult running;
  private @Nullable InputStanding ordered;
  private InputStanding passed;
  private WatermarkOrder order;
  private long haltedAt = Long.MAX_VALUE;
  private boolean holdsRecords;
  private boolean wrongState;
  private boolean stopping;
  private boolean hasPassed;
  private boolean drained;
  private boolean warned;

  BeamEngine(StepRecorder recorder, Pipeline pipeline, StreamPosition start, boolean keepsState) {
    this.recorder = recorder;
    this.pipeline = pipeline;
    this.keepsState = keepsState;
    holdsRecords = needsState(recorder);
    needsState = holdsRecords;
    resetAt =
        recorder.reset().isPresent()
            ? recorder.plan().epoch()
            : recorder.kept().map(kept -> kept.get(RESET)).map(Long::parseLong).orElse(0L);
    plan = recorder.plan();
    passed = recorder.startingAt(start);
    TopicPartition orders = new TopicPartition(plan.progressTopic(), ProgressTopic.ORDERS);
    long firstOrder =
        Positions.offset(recorder.cluster().logEnds(List.of(orders.topic())), orders).orElseThrow();
    pipeline
        .getOptions()
        .as(LaunchOptions.class)
        .setPenstockLaunch(
            JsonCodec.write(
                new SourceLaunch(
                    plan.epoch(),
                    start,
                    orders.topic(),
                    firstOrder,
                    plan.spec().limits().lease(),
                    needsState ? recorder.position().topics().keySet() : Set.of(),
                    resetAt)));
    pipeline
        .getOptions()
        .as(LaunchOptions.class)
        .setPenstockConnection(
            Base64.getEncoder()
                .encodeToString(
                    SerializableUtils.serializeToByteArray(recorder.cluster().connection())));
    order =
        new WatermarkOrder(
            plan.epoch(), BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis(), start, false);
    producer = ReportingFn.producer(recorder.cluster().connection());
  }

  /** Whether the position is past records that are only in the state of the last launch. */
  static boolean needsState(StepRecorder recorder) {
    return recorder.reset().isEmpty()
        && recorder.kept().filter(kept -> Boolean.parseBoolean(kept.get(STATE))).isPresent();
  }

  static JobFailure wrongState(String pipelineId, boolean needsState) {
    String message =
        !needsState
            ? "Cannot go on with %s: it has restored a checkpoint from before its last reset, or of a launch that was refused. Launch it without that."
            : "Cannot go on with %s: its open windows or other state would be lost. On Flink, give its last good checkpoint as execution.state-recovery.path, or as --savepointPath with --flinkMaster. Otherwise compute the state again: pipeline streams reset %1$s --to earliest --reason TEXT";
    return new JobFailure(FailureClass.CONFIG_OR_BUG, message.formatted(pipelineId));
  }

  @Override
  public void saw(WorkerReport report) {
    if (report.epoch() != plan.epoch()) {
      return;
    }
    holdsRecords |= report.read() > 0;
    wrongState |= report.wrongState();
    report
        .passed()
        .ifPresent(
            watermark -> {
              Optional.ofNullable(awaited.floorEntry(watermark))
                  .ifPresent(last -> passed = last.getValue());
              awaited.headMap(watermark, true).clear();
              drained |= watermark >= haltedAt;
              hasPassed = true;
            });
  }

  @Override
  public InputStanding settled(InputStanding read) {
    if (!read.equals(ordered) || stopping != order.halt()) {
      long watermark =
          Math.max(
              order.watermark() + 1,
              read.watermark().map(Instant::toEpochMilli).orElse(Long.MIN_VALUE));
      haltedAt = stopping ? Math.min(haltedAt, watermark) : haltedAt;
      if (awaited.size() == MAX_AWAITED) {
        // The older ones are kept, or a pipeline that stays behind would never reach one.
        awaited.pollLastEntry();
      }
      awaited.put(watermark, read);
      ordered = read;
      order = new WatermarkOrder(plan.epoch(), watermark, read.position(), stopping);
      send();
    }
    // Once the sources have halted and their last watermark has passed, nothing is under way.
    return drained ? new InputStanding(read.position(), passed.watermark(), read.times()) : passed;
  }

  @Override
  public Map<String, String> restorePoint() {
    return Map.of(
        RESET,
        Long.toString(resetAt),
        STATE,
        Boolean.toString((keepsState && holdsRecords) || (needsState && !hasPassed)));
  }

  @Override
  public void start() {
    PipelineResult result = pipeline.run();
    running = result;
    DaemonThreads.start(
        "beam-result", () -> ended.completeAsync(result::waitUntilFinish, Runnable::run));
  }

  @Override
  public void check() throws Exception {
    if (wrongState) {
      throw wrongState(plan.spec().pipelineId(), needsState);
    }
    if (!ended.isDone()) {
      return;
    }
    try {
      throw new JobFailure(
          FailureClass.TRANSIENT,
          "Cannot go on with %s: its pipeline has ended as %s. The runner's log says why."
              .formatted(plan.spec().pipelineId(), ended.get()));
    } catch (ExecutionException e) {
      throw RunningEngine.unwrapped(e);
    }
  }

  @Override
  public boolean windDown() {
    stopping = true;
    return drained;
  }

  @Override
  public void confirmed(StreamPosition position) {
    send();
    try {
      recorder.cluster().mirror(plan.spec().pipelineId(), position, Duration.ofSeconds(2));
    } catch (JobFailure e) {
      if (!warned && !e.isRetryable()) {
        warned = true;
        LOG.warn("Kafka's own tools will not show this stream's lag. {}", e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    KafkaCluster.discard(producer);
    boolean interrupted = Thread.interrupted();
    try {
      if (running != null && !ended.isDone()) {
        running.cancel();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The pipeline may still be on its cluster, where it reads nothing more. Cancel it there. ({})",
          e.getClass().getName());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** An order that is lost is sent again a moment later. */
  private void send() {
    Future<?> unused =
        producer.send(
            new ProducerRecord<>(
                plan.progressTopic(),
                ProgressTopic.ORDERS,
                null,
                JsonCodec.write(order).getBytes(UTF_8)));
  }
}
