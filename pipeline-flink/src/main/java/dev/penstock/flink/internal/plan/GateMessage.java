package dev.penstock.flink.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.OutputTag;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/**
 * What taps and screens send to the gate, in line with the barriers. On the way a message is an
 * array of byte arrays, which Flink serializes quickly and with no class of ours.
 */
public sealed interface GateMessage {
  TypeInformation<byte[][]> TYPE =
      Types.OBJECT_ARRAY(PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
  OutputTag<byte[][]> TAG = new OutputTag<>("penstock-gate", TYPE);

  /**
   * What one tap has read since its last report.
   *
   * @param offsets the next offset of each partition that it has read from
   * @param newest the newest event time in each, in milliseconds since 1970
   * @param replayed how far it has read the retry topic, if it reads that
   */
  record InputReport(
      String topic,
      long read,
      Map<Integer, Long> offsets,
      Map<Integer, Long> newest,
      Optional<Long> replayed)
      implements GateMessage {}

  /**
   * What one screen has let pass since its last report.
   *
   * @param sent rows and deletions
   * @param read the letters that it took from the retry topic
   * @param watermark Flink's, as it has reached the screen
   */
  record OutputReport(
      String asset,
      PackedTallies tallies,
      long sent,
      long read,
      long watermark,
      Optional<Long> replayed)
      implements GateMessage {}

  /** A record or a row that is set aside. */
  record SetAside(DeadLetterRecord letter) implements GateMessage {}

  default byte[][] pack() {
    if (this instanceof SetAside aside) {
      return packRecord(aside.letter());
    }
    return new byte[][] {
      {(byte) (this instanceof InputReport ? 0 : 1)}, JsonCodec.write(this).getBytes(UTF_8)
    };
  }

  /**
   * Reads what {@link #pack} has written; empty for a letter, which the gate only counts and passes
   * on.
   */
  static Optional<GateMessage> unpackReport(byte[][] parts) {
    if (parts.length > 2) {
      return Optional.empty();
    }
    String json = new String(parts[1], UTF_8);
    return Optional.of(
        parts[0][0] == 0
            ? JsonCodec.read(json, InputReport.class)
            : JsonCodec.read(json, OutputReport.class));
  }

  /** A packed letter as the record that is sent to a topic. */
  static ProducerRecord<byte[], byte[]> unpackLetter(String topic, byte[][] parts) {
    ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, parts[0], parts[1]);
    for (int i = 2; i < parts.length; i += 2) {
      record.headers().add(new String(parts[i], UTF_8), parts[i + 1]);
    }
    return record;
  }

  /** The key, the value, and then each header's name and value. */
  private static byte[][] packRecord(DeadLetterRecord letter) {
    List<Header> headers = letter.allHeaders();
    byte[][] parts = new byte[2 + 2 * headers.size()][];
    parts[0] = letter.key();
    parts[1] = letter.value();
    for (int i = 0; i < headers.size(); i++) {
      parts[2 + 2 * i] = headers.get(i).key().getBytes(UTF_8);
      parts[3 + 2 * i] = headers.get(i).value();
    }
    return parts;
  }
}
