package dev.penstock.kafka.internal.sink;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a step for topics, copied into a few large arrays. A step outlives several garbage
 * collections, and moving three small objects for each of its rows took a twelfth of a stream's
 * time.
 */
public final class PackedTopicRows extends AbstractList<EncodedRow> implements RandomAccess {
  private static final int BLOCK_BYTES = 128 << 10;
  private static final int FIELDS = 5;
  private static final int ABSENT = -1;

  private final List<String> topics = new ArrayList<>();
  private final List<byte[]> blocks = new ArrayList<>();

  /**
   * Five numbers for each row: its topic, its block, its start there, and the lengths of its key
   * and value.
   */
  private IntBuffer index = IntBuffer.allocate(FIELDS * 64);

  private ByteBuffer block = ByteBuffer.allocate(0);

  @Override
  public boolean add(EncodedRow encoded) {
    TopicEncoder.TopicRow row = (TopicEncoder.TopicRow) encoded;
    if (blocks.isEmpty() || block.remaining() < row.bytes()) {
      block = ByteBuffer.allocate(Math.max(BLOCK_BYTES, row.bytes()));
      blocks.add(block.array());
    }
    if (!index.hasRemaining()) {
      index = IntBuffer.allocate(2 * index.capacity()).put(index.flip());
    }
    if (!topics.contains(row.topic())) {
      topics.add(row.topic());
    }
    index.put(topics.indexOf(row.topic())).put(blocks.size() - 1).put(block.position());
    index.put(pack(row.key())).put(pack(row.value()));
    return true;
  }

  @Override
  public TopicEncoder.TopicRow get(int number) {
    int at = FIELDS * Objects.checkIndex(number, size());
    byte[] bytes = blocks.get(index.get(at + 1));
    int start = index.get(at + 2);
    int keyLength = index.get(at + 3);
    return new TopicEncoder.TopicRow(
        topics.get(index.get(at)),
        unpack(bytes, start, keyLength),
        unpack(bytes, start + Math.max(0, keyLength), index.get(at + 4)));
  }

  @Override
  public int size() {
    return index.position() / FIELDS;
  }

  private int pack(byte @Nullable [] bytes) {
    if (bytes == null) {
      return ABSENT;
    }
    block.put(bytes);
    return bytes.length;
  }

  private static byte @Nullable [] unpack(byte[] block, int start, int length) {
    return length == ABSENT ? null : Arrays.copyOfRange(block, start, start + length);
  }
}
