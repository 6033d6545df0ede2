package dev.penstock.flink.internal.screen;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.step.RowScreener;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Applies the row rules of one output, and reports the tallies of the rows that pass. Rows wait
 * here to be screened in batches, which delays none, since sinks commit only at a checkpoint.
 *
 * @param <T> the job's rows
 * @param <S> what the sink takes
 */
@SuppressWarnings("NullAway.Init")
public final class ScreenOperator<T, S> extends ReportingOperator<T, S> {
  private static final long serialVersionUID = 1;

  private final TypeInformation<T> type;
  private final SinkForm<S> form;

  private transient RowScreener<Object> screener;
  private transient LetterRows letters;
  private transient @Nullable TypeSerializer<T> copier;
  private transient Optional<String> key;
  private transient StreamRecord<S> out;
  private transient long sent;
  private transient long read;

  /** A row that has come back, with its letter. */
  private record ReplayedRow(Object row, DeadLetterRecord letter) {}

  public ScreenOperator(JobPlan plan, String asset, TypeInformation<T> type, SinkForm<S> form) {
    super(plan, asset);
    this.type = type;
    this.form = form;
  }

  @Override
  public void open() {
    OutputSpec spec =
        plan.spec().outputs().stream()
            .filter(it -> it.asset().equals(asset))
            .findFirst()
            .orElseThrow();
    try {
      screener = new RowScreener<>(plan.spec(), asset, form.encoder(plan, spec));
    } catch (PipelineException e) {
      throw refusing(e);
    }
    letters = new LetterRows(plan, type.getTypeClass(), form.takesObjects());
    copier =
        getExecutionConfig().isObjectReuseEnabled()
            ? getRuntimeContext().createSerializer(type)
            : null;
    key =
        spec.streamed()
            .flatMap(StreamSpec.StreamedOutput::topic)
            .flatMap(StreamSpec.TopicEncoding::key);
    out = new StreamRecord<>(null);
    watermark = Long.MIN_VALUE;
  }

  @Override
  public void processElement(StreamRecord<T> element) throws InterruptedException {
    T row = copier == null ? element.getValue() : copier.copy(element.getValue());
    add(row, row);
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    screen();
    watermark = mark.getTimestamp();
    super.processWatermark(mark);
  }

  @Override
  void replay(DeadLetterRecord letter) throws InterruptedException {
    read++;
    try {
      Object row = letters.row(letter);
      add(new ReplayedRow(row, letter), row);
    } catch (BadRecordException e) {
      setAside(letter.because(e.reason(), ""));
    }
  }

  @Override
  GateMessage report(Optional<Long> replayedTo) throws InterruptedException {
    screen();
    GateMessage report =
        new GateMessage.OutputReport(asset, screener.finish(), sent, read, watermark, replayedTo);
    sent = 0;
    read = 0;
    return report;
  }

  private void add(Object context, Object row) throws InterruptedException {
    try {
      if (!(row instanceof Row change)) {
        screener.write(context, row);
      } else if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
        screener.write(context, TableRows.cells(change));
      } else {
        screener.delete(context, key.isPresent() ? TableRows.cell(change, key.get()) : "");
      }
    } catch (PipelineException e) {
      throw refusing(e);
    }
    if (screener.isFull()) {
      screen();
    }
  }

  private void screen() throws InterruptedException {
    try {
      screener.screen(this::pass, this::fail);
    } catch (PipelineException e) {
      throw refusing(e);
    }
  }

  private void pass(Object context, EncodedRow encoded) {
    sent++;
    output.collect(
        out.replace(
            form.element(
                context instanceof ReplayedRow replayed ? replayed.row() : context, encoded)));
  }

  private void fail(Object context, String reason) {
    setAside(
        context instanceof ReplayedRow replayed
            ? replayed.letter().because(reason, "")
            : letters.letter(asset, step, context, reason));
  }
}
