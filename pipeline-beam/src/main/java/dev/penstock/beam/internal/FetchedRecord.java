package dev.penstock.beam.internal;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * What a source emits: a record of its topic, or news of the source itself.
 *
 * @param partition -1 in the watermark of a source that has no partition
 * @param offset for a watermark, that of the next record
 * @param timestamp the record's own, or the watermark
 */
@SuppressWarnings("ArrayRecordComponent")
record FetchedRecord(
    FetchKind kind,
    int partition,
    long offset,
    long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers) {
  static final FetchedRecord WRONG_STATE =
      new FetchedRecord(FetchKind.WRONG_STATE, -1, 0, 0, null, null, List.of());

  enum FetchKind {
    RECORD,
    /** The source has taken a watermark. */
    WATERMARK,
    /** The source does not suit its launch, and reads nothing. */
    WRONG_STATE
  }

  boolean isWatermark() {
    return kind == FetchKind.WATERMARK;
  }

  static FetchedRecord of(ConsumerRecord<byte[], byte[]> record) {
    return new FetchedRecord(
        FetchKind.RECORD,
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.key(),
        record.value(),
        List.of(record.headers().toArray()));
  }

  static FetchedRecord ofWatermark(int partition, long next, long watermark) {
    return new FetchedRecord(
        FetchKind.WATERMARK, partition, next, watermark, null, null, List.of());
  }

  /** Writes the fields one after another. */
  static final class FieldCoder extends AtomicCoder<FetchedRecord> {
    private static final long serialVersionUID = 1;
    private static final NullableCoder<byte[]> BYTES = NullableCoder.of(ByteArrayCoder.of());

    @Override
    public void encode(FetchedRecord record, OutputStream out) throws IOException {
      DataOutputStream data = new DataOutputStream(out);
      data.writeUTF(record.kind.name());
      data.writeInt(record.partition);
      data.writeLong(record.offset);
      data.writeLong(record.timestamp);
      data.writeInt(record.headers.size());
      BYTES.encode(record.key, out);
      BYTES.encode(record.value, out);
      for (Header header : record.headers) {
        StringUtf8Coder.of().encode(header.key(), out);
        BYTES.encode(header.value(), out);
      }
    }

    @Override
    public FetchedRecord decode(InputStream in) throws IOException {
      DataInputStream data = new DataInputStream(in);
      FetchKind kind = FetchKind.valueOf(data.readUTF());
      int partition = data.readInt();
      long offset = data.readLong();
      long timestamp = data.readLong();
      int count = data.readInt();
      byte[] key = BYTES.decode(in);
      byte[] value = BYTES.decode(in);
      List<Header> headers = new ArrayList<>();
      while (headers.size() < count) {
        headers.add(new RecordHeader(StringUtf8Coder.of().decode(in), BYTES.decode(in)));
      }
      return new FetchedRecord(kind, partition, offset, timestamp, key, value, headers);
    }
  }
}
