package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.kafka.internal.sink.PackedTopicRows;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.FailureClassifier;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Decodes records, hands them to the job, and screens what it writes. Each record ends up either as
 * all of its rows or as a dead letter. It is for one thread, and of no more use once a call has
 * thrown.
 */
public final class RecordProcessor {
  private static final int SCREEN_BATCH = 1_024;
  private static final int MAX_TRIES = 5;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

  private final RunServices run;
  private final JobHandlers handlers;
  private final NewestTimes times;
  private final Map<StepContent.RecordPlace, String> refused;
  private final Map<String, OutputLane> lanes = new HashMap<>();
  private final boolean keepsOrigins;
  private final boolean readsChanges;
  private final List<OutputLane.PendingRecord> pending = new ArrayList<>();
  private final HandlerOutputs out = new HandlerOutputs(lanes);
  private List<EncodedRow> rows;
  private List<StepContent.RecordPlace> origins = new ArrayList<>();
  private List<DeadLetterRecord> letters = new ArrayList<>();
  private long read;
  private long bytes;

  /**
   * Starts an empty step.
   *
   * @param encoders gives the encoder of each output, by asset
   * @param refused the records whose rows the sink has refused, each with the reason
   */
  public RecordProcessor(
      RunServices run,
      JobHandlers handlers,
      WindowGate gate,
      Function<String, OutputEncoder> encoders,
      InstantSource clock,
      Map<StepContent.RecordPlace, String> refused) {
    this.run = run;
    this.handlers = handlers;
    times = new NewestTimes(clock);
    this.refused = refused;
    readsChanges = run.spec().readsChanges();
    for (OutputSpec output : run.spec().outputs()) {
      String asset = output.asset();
      lanes.put(
          asset,
          new OutputLane(
              output,
              gate.rules(asset),
              encoders.apply(asset),
              run.spec().policies().reportOnly()));
    }
    keepsOrigins = !run.spec().outputs().stream().allMatch(OutputSpec::isTopic);
    rows = noRows();
  }

  /** Takes a record of an input. */
  public void accept(String asset, String topicId, ConsumerRecord<byte[], byte[]> record)
      throws InterruptedException {
    accept(new ReadRecord(record, asset, topicId, null));
  }

  /** Takes a record of the retry topic, with the letter that it holds. */
  public void acceptRetried(ConsumerRecord<byte[], byte[]> record, DeadLetterRecord letter)
      throws InterruptedException {
    accept(new ReadRecord(record, letter.asset(), letter.origin().topicId(), letter));
  }

  /** About how much of the heap the step takes so far. */
  public long bytes() {
    return bytes;
  }

  /** Returns the step, and starts the next. */
  public StepContent finish() throws InterruptedException {
    screen();
    Map<String, WindowGate.MeasuredOutput> measured = new HashMap<>();
    for (Map.Entry<String, OutputLane> lane : lanes.entrySet()) {
      measured.put(lane.getKey(), lane.getValue().finish());
    }
    StepContent content = new StepContent(read, rows, origins, letters, measured, times.finish());
    rows = noRows();
    origins = new ArrayList<>();
    letters = new ArrayList<>();
    read = 0;
    bytes = 0;
    return content;
  }

  /** Screens the rows that are waiting, and lets go of their input. */
  public void screen() throws InterruptedException {
    for (OutputLane lane : lanes.values()) {
      lane.screen();
    }
    for (OutputLane lane : lanes.values()) {
      lane.tally();
    }
    for (OutputLane.PendingRecord record : pending) {
      if (record.fault == null) {
        keep(record);
      } else {
        DeadLetterRecord letter = record.read.original().because(record.fault, record.detail);
        letters.add(letter);
        bytes += letter.bytes();
      }
    }
    pending.clear();
  }

  private List<EncodedRow> noRows() {
    return keepsOrigins ? new ArrayList<>() : new PackedTopicRows();
  }

  private void keep(OutputLane.PendingRecord record) {
    ConsumerRecord<byte[], byte[]> raw = record.read.raw();
    if (record.eventTime != RecordDecoder.NO_TIME && record.read.retried() == null) {
      times.saw(raw.topic(), raw.partition(), record.eventTime);
    }
    for (int i = 0; i < record.rows.size(); i++) {
      rows.add(record.rows.get(i));
    }
    if (keepsOrigins && !record.rows.isEmpty()) {
      record.rows.get(0).beginsRecord();
      origins.addAll(Collections.nCopies(record.rows.size(), StepContent.RecordPlace.of(raw)));
    }
  }

  private void accept(ReadRecord record) throws InterruptedException {
    OutputLane.PendingRecord outcome = process(record);
    pending.add(outcome);
    read++;
    bytes += outcome.bytes;
    if (pending.size() >= SCREEN_BATCH) {
      screen();
    }
  }

  private OutputLane.PendingRecord process(ReadRecord record) throws InterruptedException {
    JobHandlers.InputHandler<?> handler = handlers.of(record.asset());
    String refusal =
        refused.isEmpty() ? null : refused.get(StepContent.RecordPlace.of(record.raw()));
    if (refusal != null) {
      return failed(record, refusal);
    } else if (handler == null) {
      return failed(record, "it is for no input of this stream");
    } else if (record.retried() != null && record.retried().omitted()) {
      return failed(record, "it was too large to copy, and its topic no longer has it");
    }
    String fault = readsChanges ? ChangeRecords.fault(record.raw()) : null;
    return fault == null ? process(record, handler) : failed(record, fault);
  }

  private <T> OutputLane.PendingRecord process(ReadRecord record, JobHandlers.InputHandler<T> input)
      throws InterruptedException {
    byte[] value = record.value();
    if (value == null && !input.takesTombstones()) {
      return failed(record, "it is a tombstone, which only a handler given to eachRecord gets");
    }
    for (int tries = 1; ; tries++) {
      RecordDecoder.Decoded<T> decoded;
      try {
        decoded = value == null ? null : input.decoder().decode(value);
      } catch (BadRecordException e) {
        return failed(record, e.reason());
      }
      OutputLane.PendingRecord outcome = new OutputLane.PendingRecord(record);
      if (input.timed()) {
        outcome.eventTime = decoded == null ? RecordDecoder.NO_TIME : decoded.eventTime();
      } else if (record.raw().timestamp() >= 0) {
        outcome.eventTime = record.raw().timestamp();
      } else {
        return failed(record, "it has no timestamp, and the input has no event_time");
      }
      Throwable thrown =
          out.lend(outcome, input.handler(), record.with(decoded == null ? null : decoded.value()));
      if (thrown == null || !isTransient(thrown, outcome)) {
        return outcome;
      }
      // The rows of this try must not count.
      outcome.fail("it is tried again");
      if (tries == MAX_TRIES) {
        throw new StuckRecordException(
            cannotHandle(record, thrown), StepContent.RecordPlace.of(record.raw()), thrown);
      }
      run.sleep(FIRST_PAUSE.multipliedBy(1L << (tries - 1)));
      run.throwIfStopped();
    }
  }

  /** Marks the record as failed unless the exception is transient. */
  private boolean isTransient(Throwable thrown, OutputLane.PendingRecord outcome)
      throws InterruptedException {
    run.throwIfStopped();
    if (Thread.currentThread().isInterrupted()
        || CauseChain.include(thrown, InterruptedException.class)) {
      throw new InterruptedException();
    }
    FailureClass kind =
        FailureAnalysis.classify(thrown, FailureClassifier.Phase.EXECUTE, false)
            .orElse(FailureClass.UNCLASSIFIED);
    if (kind.isRetryable()) {
      return true;
    }
    if (kind == FailureClass.AUTH
        || (kind == FailureClass.RESOURCE_EXHAUSTED && !(thrown instanceof StackOverflowError))) {
      // Every record would fail alike.
      throw new JobFailure(kind, cannotHandle(outcome.read, thrown));
    }
    outcome.fail("the handler threw " + thrown.getClass().getName());
    outcome.detail = describe(thrown);
    return false;
  }

  private String cannotHandle(ReadRecord record, Throwable thrown) {
    return "Cannot handle the record at %s: %s"
        .formatted(record.original().origin().describe(), describe(thrown));
  }

  private String describe(Throwable thrown) {
    return FailureAnalysis.describe(thrown, run.redactor(), run.classification());
  }

  private static OutputLane.PendingRecord failed(ReadRecord record, String reason) {
    OutputLane.PendingRecord outcome = new OutputLane.PendingRecord(record);
    outcome.fail(reason);
    return outcome;
  }
}
