package dev.penstock.kafka.internal.step;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.RecordTimes;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.quality.internal.stream.EventTimeField;
import dev.penstock.quality.internal.stream.RowField;
import dev.penstock.quality.internal.stream.StepScreen;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Screens and tallies the rows of one output, a batch at a time. */
final class OutputLane {
  private final OutputSpec spec;
  private final OutputEncoder encoder;
  private final StepScreen screen;
  private final @Nullable EventTimeField eventTime;
  private final Optional<RowField> timeCell;

  private final boolean reportOnly;

  private final List<PendingRow> pending = new ArrayList<>();
  private EventSpans.SpanCollector spans = new EventSpans.SpanCollector();

  /** Rows that have yet to be screened, and pass or fail together. */
  static class PendingRows {
    final List<EncodedRow> rows = new ArrayList<>(1);
    long bytes;
    @Nullable String fault;

    /** The first reason is kept. */
    void fail(String reason) {
      fault = fault == null ? reason : fault;
    }

    void add(EncodedRow row) {
      rows.add(row);
      bytes += row.bytes();
    }
  }

  /** An input record whose rows have yet to be screened. */
  static final class PendingRecord extends PendingRows {
    final ReadRecord read;
    long eventTime = RecordDecoder.NO_TIME;
    String detail = "";

    PendingRecord(ReadRecord read) {
      this.read = read;
    }
  }

  private record PendingRow(PendingRows from, Object cells, long time) {}

  OutputLane(OutputSpec spec, StreamRules rules, OutputEncoder encoder, boolean reportOnly) {
    this.spec = spec;
    this.encoder = encoder;
    this.reportOnly = reportOnly;

    screen = new StepScreen(rules);
    eventTime = EventTimeField.of(rules).orElse(null);
    timeCell = rules.eventTime().map(column -> new RowField(column.name()));
  }

  /**
   * Encodes a row, or the deletion of a key, and marks its record as failed if the sink cannot take
   * it.
   *
   * @param what for a deletion, an array with the values of the key
   * @throws PipelineException if the job is at fault, and not the row
   */
  void add(PendingRows from, @Nullable Object what, boolean deletion) {
    try {
      if (what == null || (deletion && Arrays.asList((Object[]) what).contains(null))) {
        throw new BadRecordException("it is null");
      } else if (deletion) {
        from.add(encoder.delete(List.of((Object[]) what)));
      } else {
        EncodedRow encoded = encoder.write(what);
        Object cells = encoder.asStored(what, encoded);
        from.add(encoded);
        pending.add(new PendingRow(from, cells, time(cells)));
      }
    } catch (BadRecordException e) {
      from.fail(
          "its %s for %s cannot be written: %s"
              .formatted(deletion ? "deletion" : "row", spec.asset(), e.reason()));
    } catch (PipelineException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      from.fail(
          "its row for %s cannot be written: reading it threw %s"
              .formatted(spec.asset(), e.getClass().getName()));
    }
  }

  /** Marks the records that have a row which breaks a row rule. */
  void screen() throws InterruptedException {
    List<PendingRow> rows = live();
    screen
        .screen(cells(rows))
        .forEach(
            (index, rules) ->
                rows.get(index)
                    .from()
                    .fail("its row for " + spec.asset() + " breaks " + String.join("; ", rules)));
    if (eventTime != null && !reportOnly) {
      for (PendingRow row : rows) {
        if (row.time() == EventTimeField.NONE) {
          row.from().fail("its row for " + spec.asset() + " has no usable event time");
        }
      }
    }
  }

  /** Counts the rows of the records that no output has marked. */
  void tally() throws InterruptedException {
    List<PendingRow> rows = live();
    screen.tally(cells(rows));
    for (PendingRow row : rows) {
      if (row.time() != EventTimeField.NONE) {
        spans.add(row.time());
      }
    }
    pending.clear();
  }

  WindowGate.MeasuredOutput finish() throws InterruptedException {
    EventSpans times = spans.spans();
    spans = new EventSpans.SpanCollector();
    return new WindowGate.MeasuredOutput(screen.finish(), times);
  }

  /**
   * A small number is seconds by mistake, and would put the row in 1970, where no batch run looks
   * for it.
   */
  private long time(Object cells) {
    long time = eventTime == null ? EventTimeField.NONE : eventTime.millis(cells);
    boolean doubtful =
        time > -RecordTimes.LEAST_MILLIS
            && time < RecordTimes.LEAST_MILLIS
            && timeCell.orElseThrow().of(cells) instanceof Number;
    return doubtful ? EventTimeField.NONE : time;
  }

  private List<PendingRow> live() {
    pending.removeIf(row -> row.from().fault != null);
    return pending;
  }

  private static List<Object> cells(List<PendingRow> rows) {
    List<Object> cells = new ArrayList<>(rows.size());
    rows.forEach(row -> cells.add(row.cells()));
    return cells;
  }
}
