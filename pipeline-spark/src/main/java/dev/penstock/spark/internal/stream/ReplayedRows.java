package dev.penstock.spark.internal.stream;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.spark.internal.stream.source.RowDecoding;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Adds a step's replayed rows to the outputs that had set them aside, to be screened again. */
final class ReplayedRows {
  private final KafkaConnection connection;
  private final ZoneId zone;
  private final List<DeadLetterRecord> waiting;
  private final List<DeadLetterRecord> misfits = new ArrayList<>();

  /** The letters are those of the step that belong to no input. */
  ReplayedRows(KafkaConnection connection, ZoneId zone, List<DeadLetterRecord> letters) {
    this.connection = connection;
    this.zone = zone;
    waiting = new ArrayList<>(letters);
  }

  /** Returns the frame itself if there are no rows for it. */
  Dataset<Row> addedTo(String asset, Dataset<Row> frame) {
    List<DeadLetterRecord> own =
        waiting.stream().filter(letter -> letter.asset().equals(asset)).toList();
    if (own.isEmpty()) {
      return frame;
    }
    waiting.removeIf(letter -> letter.asset().equals(asset));
    StructType schema = frame.schema().asNullable();
    RowDecoding.ValueDecoder decoder;
    try {
      decoder =
          RowDecoding.of(
                  frame.sparkSession(),
                  connection,
                  StreamSpec.RecordFormat.JSON,
                  schema,
                  Optional.empty(),
                  zone)
              .open();
    } catch (PipelineException e) {
      own.forEach(
          letter ->
              misfits.add(
                  letter.because(
                      "the output has a column whose type cannot be read from JSON", "")));
      return frame;
    }
    List<Row> rows = new ArrayList<>();
    for (DeadLetterRecord letter : own) {
      try {
        rows.add(decoder.decode(letter.value()));
      } catch (BadRecordException e) {
        misfits.add(letter.because(e.reason(), ""));
      }
    }
    // The replayed rows are older, so they come first, and in a merge a newer row of their key
    // wins.
    return frame.sparkSession().createDataFrame(rows, schema).union(frame);
  }

  /** The letters that go back to the dead letters. */
  List<DeadLetterRecord> returned() {
    return Stream.concat(
            misfits.stream(),
            waiting.stream()
                .map(letter -> letter.because("it is for no input or output of this step", "")))
        .toList();
  }
}
