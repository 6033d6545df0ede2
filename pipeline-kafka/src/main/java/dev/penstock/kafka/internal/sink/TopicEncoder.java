package dev.penstock.kafka.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes the rows of an output that is a topic, and refuses those that the broker would. */
public record TopicEncoder(
    String asset, String topic, RowEncoder rows, boolean keyed, TopicLimits limits)
    implements OutputEncoder {
  private static final int OBJECT_BYTES = 72;

  /** A record to be sent. Its value is null for a deletion. */
  @SuppressWarnings("ArrayRecordComponent")
  public record TopicRow(String topic, byte @Nullable [] key, byte @Nullable [] value)
      implements EncodedRow {
    @Override
    public int bytes() {
      return OBJECT_BYTES + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    }
  }

  /** The encoder for one of a definition's outputs. */
  public static TopicEncoder of(
      OutputSpec output, String topic, RecordCodecs codecs, TopicLimits limits) {
    boolean keyed =
        output
            .streamed()
            .flatMap(StreamSpec.StreamedOutput::topic)
            .flatMap(StreamSpec.TopicEncoding::key)
            .isPresent();
    if (limits.compacted() && !keyed) {
      throw PipelineException.invalid(
          "Cannot write %s: its topic %s is compacted, and so takes only records with keys. Give the output a 'key'."
              .formatted(output.asset(), topic));
    }
    return new TopicEncoder(output.asset(), topic, codecs.encoder(output, topic), keyed, limits);
  }

  @Override
  public TopicRow write(Object row) {
    byte[] key = rows.key(row);
    if (key == null && limits.compacted()) {
      throw new BadRecordException("its key is null, and the topic " + topic + " is compacted");
    }
    return fitting(new TopicRow(topic, key, rows.value(row)));
  }

  @Override
  public Object asStored(Object row, EncodedRow encoded) {
    return rows.readBack(row, requireNonNull(((TopicRow) encoded).value()));
  }

  @Override
  public TopicRow delete(List<Object> key) {
    if (!keyed || key.size() != 1) {
      throw PipelineException.invalid(
          "Cannot delete from %s: %s."
              .formatted(
                  asset,
                  keyed
                      ? "a topic's key is one value. Pass just that"
                      : "its records have no keys. Give the output a 'key'"));
    }
    return fitting(new TopicRow(topic, RowEncoder.keyOf(key.get(0)), null));
  }

  private TopicRow fitting(TopicRow row) {
    int bytes = row.bytes() - OBJECT_BYTES;
    if (bytes > limits.recordBytes()) {
      throw new BadRecordException(
          "it takes %s, and the topic %s has room for %s"
              .formatted(
                  SafeText.count(bytes, "byte"),
                  topic,
                  SafeText.count(limits.recordBytes(), "byte")));
    }
    return row;
  }
}
