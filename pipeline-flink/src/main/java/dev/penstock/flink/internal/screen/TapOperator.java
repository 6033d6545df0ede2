package dev.penstock.flink.internal.screen;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobBoard;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.runtime.PipelineException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of one input, and reports their offsets, which operators after a shuffle
 * cannot see. It sends the watermark that the gate works out, as on every other engine. Flink's own
 * would take a partition for idle when it is only slow.
 */
@SuppressWarnings("NullAway.Init")
public final class TapOperator<T> extends ReportingOperator<ConsumerRecord<byte[], byte[]>, T> {
  private static final long serialVersionUID = 1;

  private final Class<T> type;

  /** How far behind the watermark a record is still taken by all operators, in milliseconds. */
  private long allowedLateness = Long.MAX_VALUE;

  private transient InputTopic input;
  private transient String topicId;
  private transient RecordDecoder<T> decoder;
  private transient NewestTimes times;
  private transient StreamRecord<T> out;
  private transient long[] offsets;
  private transient long read;

  public TapOperator(JobPlan plan, String asset, Class<T> type) {
    super(plan, asset);
    this.type = type;
  }

  /**
   * Has records that are later than this become dead letters, since an operator could drop them.
   */
  public void allowLateness(long millis) {
    allowedLateness = Math.min(allowedLateness, millis);
  }

  @Override
  public void open() throws IOException, InterruptedException {
    plan.requireGate();
    input =
        plan.facts().inputs().stream()
            .filter(it -> it.asset().equals(asset))
            .findFirst()
            .orElseThrow();
    topicId = requireNonNull(plan.facts().start().position().topics().get(input.topic())).topicId();
    decoder = plan.codecs().decoder(input.format(), type, input.eventTime());
    times = new NewestTimes(InstantSource.system());
    out = new StreamRecord<>(null);
    offsets = new long[0];
    // Flink keeps no watermark in a checkpoint, so a late record would be on time after a restart.
    output.emitWatermark(new Watermark(watermark));
    if (watermark == Long.MIN_VALUE) {
      // An input that is new to a restored job would otherwise open its closed windows again.
      JobBoard board = JobBoard.of(getRuntimeContext());
      while (board.notice().isEmpty()) {
        Thread.sleep(50);
      }
      board.notice().flatMap(JobBoard.GateNotice::restored).ifPresent(this::advance);
    }
  }

  @Override
  public void processElement(StreamRecord<ConsumerRecord<byte[], byte[]>> element) {
    ConsumerRecord<byte[], byte[]> record = element.getValue();
    int partition = record.partition();
    if (partition >= offsets.length) {
      offsets = Arrays.copyOf(offsets, partition + 1);
    }
    offsets[partition] = record.offset() + 1;
    read++;
    String fault = emit(record.value(), record.timestamp(), partition);
    if (fault != null) {
      setAside(DeadLetterRecord.of(asset, topicId, record).because(fault, ""));
    }
  }

  /** Only the end of the input passes. */
  @Override
  public void processWatermark(Watermark mark) {
    if (mark.equals(Watermark.MAX_WATERMARK)) {
      output.emitWatermark(mark);
    }
  }

  @Override
  void advance(long time) {
    if (time - 1 > watermark) {
      watermark = time - 1;
      output.emitWatermark(new Watermark(watermark));
    }
  }

  @Override
  void replay(DeadLetterRecord letter) {
    read++;
    String fault;
    if (!letter.asset().equals(asset)) {
      fault = "it is for no input or output of this stream";
    } else if (letter.omitted()) {
      fault = "it was too large to copy, and its topic no longer has it";
    } else {
      fault = emit(letter.value(), letter.timestamp(), -1);
    }
    if (fault != null) {
      setAside(letter.because(fault, ""));
    }
  }

  @Override
  GateMessage report(Optional<Long> replayedTo) {
    Map<Integer, Long> reached = new HashMap<>();
    for (int partition = 0; partition < offsets.length; partition++) {
      if (offsets[partition] > 0) {
        reached.put(partition, offsets[partition]);
      }
    }
    Map<Integer, Long> newest = new HashMap<>();
    times.finish().forEach((where, time) -> newest.put(where.partition(), time));
    GateMessage report =
        new GateMessage.InputReport(input.topic(), read, reached, newest, replayedTo);
    Arrays.fill(offsets, 0);
    read = 0;
    return report;
  }

  /**
   * Sends a record on, or returns why it cannot be.
   *
   * @param partition negative for a replayed record, whose time does not move the watermark
   */
  private @Nullable String emit(byte @Nullable [] value, long timestamp, int partition) {
    if (value == null) {
      return "it is a tombstone, which a Flink job cannot be given";
    }
    RecordDecoder.Decoded<T> decoded;
    try {
      decoded = decoder.decode(value);
    } catch (BadRecordException e) {
      return e.reason();
    } catch (PipelineException e) {
      throw refusing(e);
    }
    boolean hasField = input.eventTime().isPresent();
    long time = hasField ? decoded.eventTime() : timestamp;
    if (!hasField && timestamp < 0) {
      return "it has no timestamp, and the input has no event_time";
    } else if (time <= watermark && watermark - time >= allowedLateness) {
      return "it is behind the watermark, so one of the job's windows or joins could drop it";
    }
    if (partition >= 0) {
      times.saw(input.topic(), partition, time);
    }
    output.collect(out.replace(decoded.value(), time));
    return null;
  }
}
