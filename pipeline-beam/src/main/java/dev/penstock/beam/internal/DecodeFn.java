package dev.penstock.beam.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.recording.InputDecoder;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Decodes the records of an input, sets bad ones aside, and reports how far the input is read. */
final class DecodeFn<T> extends ReportingFn<FetchedRecord, T> {
  static final TupleTag<KV<Long, Long>> WATERMARKS = new TupleTag<>("watermarks");

  private static final long serialVersionUID = 1;
  private static final long FIRST_TIME = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  private static final long LAST_TIME = GlobalWindow.INSTANCE.maxTimestamp().getMillis() - 1;

  private final String asset;
  private final String topic;
  private final Class<T> type;
  private final HashMap<TopicPartition, Long> consumed = new HashMap<>();
  private final ArrayList<WindowLimit> limits = new ArrayList<>();
  private transient @Nullable InputDecoder<T> decoder;

  DecodeFn(WorkerPlan plan, KafkaConnection connection, String asset, Class<T> type) {
    super(plan, connection);
    this.asset = asset;
    this.type = type;
    topic = plan.input(asset).topic();
  }

  /** Is told of the windows once the job has built its pipeline, and before that runs. */
  void limitTo(List<WindowLimit> windows) {
    limits.addAll(windows);
  }

  /** A source stamps each record with its watermark, and a late event is earlier than that. */
  @Override
  @SuppressWarnings("deprecation")
  public org.joda.time.Duration getAllowedTimestampSkew() {
    return org.joda.time.Duration.millis(Long.MAX_VALUE);
  }

  @ProcessElement
  public void process(ProcessContext context) throws ExecutionException, InterruptedException {
    FetchedRecord record = context.element();
    if (record.kind() == FetchedRecord.FetchKind.WRONG_STATE) {
      link().report(WorkerReport.ofWrongState(link().plan().epoch()));
      return;
    }
    if (record.isWatermark()) {
      if (record.partition() >= 0) {
        consumed.put(new TopicPartition(topic, record.partition()), record.offset());
      }
      context.output(WATERMARKS, KV.of(record.timestamp(), record.timestamp()));
      return;
    }
    if (decoder == null) {
      decoder = new InputDecoder<>(link().plan(), link().connection(), asset, type);
    }
    InputDecoder.InputValue<T> decoded = decoder.decode(record.value());
    long time = decoder.timeOf(decoded, record.timestamp());
    link().tally().read(topic, record.partition(), record.offset(), time);
    consumed.put(new TopicPartition(topic, record.partition()), record.offset() + 1);
    T value = decoded.value();
    org.joda.time.Instant stamp =
        org.joda.time.Instant.ofEpochMilli(Math.max(FIRST_TIME, Math.min(time, LAST_TIME)));
    String reason;
    if (value == null) {
      reason =
          Objects.requireNonNullElse(
              decoded.fault(), "it is a tombstone, which a stream on Beam does not read");
    } else if (time == RecordDecoder.NO_TIME) {
      reason = "it has no timestamp, and the input has no event_time";
    } else if (limits.stream().anyMatch(limit -> limit.mayDrop(stamp, context.timestamp()))) {
      reason = "it is too late for a window, which has closed";
    } else {
      context.outputWithTimestamp(value, stamp);
      return;
    }
    link()
        .send(
            decoder.letter(
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                record.headers(),
                reason));
  }

  @FinishBundle
  public void finish() throws ExecutionException, InterruptedException {
    link().finishBundle(consumed);
    consumed.clear();
  }
}
