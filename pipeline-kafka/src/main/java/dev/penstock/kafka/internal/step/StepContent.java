package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * What a step commits.
 *
 * @param read how many input records it took
 * @param origins where each row's input record was read; empty if the outputs are topics, which
 *     refuse no row at the commit
 * @param measured the tallies of each output, by asset
 * @param newest the newest event time that it read in each partition, in milliseconds since 1970
 */
public record StepContent(
    long read,
    List<EncodedRow> rows,
    List<RecordPlace> origins,
    List<DeadLetterRecord> letters,
    Map<String, WindowGate.MeasuredOutput> measured,
    Map<TopicPartition, Long> newest) {
  public static final StepContent NONE =
      new StepContent(0, List.of(), List.of(), List.of(), Map.of(), Map.of());

  /** Where a record was read, which may be in the retry topic. */
  public record RecordPlace(String topic, int partition, long offset) {
    static RecordPlace of(ConsumerRecord<?, ?> record) {
      return new RecordPlace(record.topic(), record.partition(), record.offset());
    }
  }

  /** Judges it as the step that follows the state's latest. */
  public StepSubmission submission(
      StreamState state,
      WindowGate gate,
      Instant now,
      StreamPosition position,
      WatermarkTracker watermark) {
    return submission(state, gate, now, position, watermark.current(), watermark.restorePoint());
  }

  /** As the other, for an input that works out its watermark by itself. */
  public StepSubmission submission(
      StreamState state,
      WindowGate gate,
      Instant now,
      StreamPosition position,
      Optional<Instant> watermark,
      Map<String, String> restorePoint) {
    WindowGate.JudgedStep judged = gate.judge(state, now, read, letters.size(), measured);
    return new StepSubmission(
        state.nextStep(),
        UniqueIds.next(),
        state.ordersForNextStep().approvedReset().isPresent(),
        position,
        watermark,
        read,
        letters.size(),
        judged.outputs(),
        restorePoint,
        judged.window());
  }
}
