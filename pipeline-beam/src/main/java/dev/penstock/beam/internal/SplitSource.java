package dev.penstock.beam.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.Serializable;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.util.SerializableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads those partitions of a topic whose number, divided by {@code splits}, leaves {@code split}.
 */
final class SplitSource extends UnboundedSource<FetchedRecord, SplitSource.ReaderMark> {
  private static final long serialVersionUID = 1;

  final String topic;
  private final int split;
  private final int splits;

  /**
   * Where a reader is.
   *
   * @param offsets those of the next records, by partition
   * @param order the offset of the last order that it has carried out
   * @param admitted false in the checkpoints of a launch that was refused, which lack the state
   */
  record ReaderMark(
      long epoch, HashMap<Integer, Long> offsets, long order, long watermark, boolean admitted)
      implements UnboundedSource.CheckpointMark, Serializable {
    /** The store has the position, so there is nothing to commit. */
    @Override
    public void finalizeCheckpoint() {}
  }

  SplitSource(String topic, int split, int splits) {

    this.topic = topic;
    this.split = split;
    this.splits = splits;
  }

  boolean owns(int partition) {
    return partition % splits == split;
  }

  /** A split that has no partition yet gets those that are added later. */
  @Override
  public List<SplitSource> split(int wanted, PipelineOptions options) {
    int count = Math.max(1, wanted);
    return IntStream.range(0, count)
        .mapToObj(i -> new SplitSource(topic, split + i * splits, splits * count))
        .toList();
  }

  @Override
  public UnboundedReader<FetchedRecord> createReader(
      PipelineOptions options, @Nullable ReaderMark mark) {
    LaunchOptions launch = options.as(LaunchOptions.class);
    Object connection =
        SerializableUtils.deserializeFromByteArray(
            Base64.getDecoder().decode(launch.getPenstockConnection()), "the connection");
    return new SplitFetcher(
        this,
        (KafkaConnection) connection,
        JsonCodec.read(launch.getPenstockLaunch(), SourceLaunch.class),
        mark);
  }

  @Override
  public Coder<ReaderMark> getCheckpointMarkCoder() {
    return SerializableCoder.of(ReaderMark.class);
  }

  @Override
  public Coder<FetchedRecord> getOutputCoder() {
    return new FetchedRecord.FieldCoder();
  }
}
