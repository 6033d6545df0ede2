package dev.penstock.beam.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.ProgressTopic;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.joda.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split, and the orders of the lease's holder. It reads records only while that holder is
 * heard from, so a job that outlives it on a cluster stops by itself.
 */
final class SplitFetcher extends UnboundedSource.UnboundedReader<FetchedRecord> {
  private static final Duration POLL = Duration.ofMillis(10);

  private final SplitSource source;
  private final SourceLaunch launch;
  private final TopicPartition orderPartition;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<Integer, Long> next = new HashMap<>();
  private final Deque<FetchedRecord> fetched = new ArrayDeque<>();
  private final Deque<FetchedRecord> announced = new ArrayDeque<>();
  private final NavigableMap<Long, WatermarkOrder> orders = new TreeMap<>();
  private final boolean admitted;
  private long lastOrder;
  private long watermark = BoundedWindow.TIMESTAMP_MIN_VALUE.getMillis();
  private long heardAt = System.nanoTime();
  private boolean informed;
  private boolean halted;
  private boolean superseded;
  private @Nullable FetchedRecord current;

  SplitFetcher(
      SplitSource source,
      KafkaConnection connection,
      SourceLaunch launch,
      SplitSource.@Nullable ReaderMark mark) {
    this.source = source;
    this.launch = launch;
    orderPartition = new TopicPartition(launch.progressTopic(), ProgressTopic.ORDERS);
    lastOrder = launch.firstOrder();
    admitted = launch.admits(source.topic, mark);
    if (!admitted) {
      announced.add(FetchedRecord.WRONG_STATE);
    }
    next.putAll(own(launch.start()));
    if (mark != null) {
      // The state has no record of a partition that it does not know.
      next.replaceAll((partition, offset) -> 0L);
      next.putAll(mark.offsets());
      if (mark.epoch() == launch.epoch()) {
        lastOrder = mark.order();
        watermark = mark.watermark();
      }
    }
    Map<String, Object> settings = new HashMap<>(connection.consumerSettings());
    settings.putIfAbsent("fetch.max.wait.ms", "100");
    consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    assign(next.keySet());
    consumer.seek(orderPartition, lastOrder);
  }

  @Override
  public boolean start() {
    return advance();
  }

  @Override
  public boolean advance() {
    if (announced.isEmpty() && admitted) {
      if (fetched.isEmpty() || !mayRead()) {
        poll();
      }
      obey();
    }
    current = !announced.isEmpty() ? announced.remove() : mayRead() ? fetched.poll() : null;
    if (current != null && current.isWatermark()) {
      watermark = announced.isEmpty() ? current.timestamp() : watermark;
    } else if (current != null && admitted) {
      next.put(current.partition(), current.offset() + 1);
    }
    return current != null;
  }

  @Override
  public FetchedRecord getCurrent() {
    if (current == null) {
      throw new NoSuchElementException();
    }
    return current;
  }

  @Override
  public Instant getCurrentTimestamp() {
    return Instant.ofEpochMilli(
        getCurrent().isWatermark() ? getCurrent().timestamp() - 1 : watermark);
  }

  @Override
  public Instant getWatermark() {
    return Instant.ofEpochMilli(watermark);
  }

  @Override
  public UnboundedSource.CheckpointMark getCheckpointMark() {
    return new SplitSource.ReaderMark(
        launch.epoch(), new HashMap<>(next), lastOrder, watermark, admitted);
  }

  @Override
  public SplitSource getCurrentSource() {
    return source;
  }

  @Override
  public void close() {
    KafkaCluster.discard(consumer);
  }

  private boolean mayRead() {
    return informed
        && !halted
        && !superseded
        && System.nanoTime() - heardAt < launch.lease().toNanos();
  }

  private void poll() {
    List<TopicPartition> partitions = next.keySet().stream().map(this::place).toList();
    if (fetched.isEmpty()) {
      consumer.resume(partitions);
    } else {
      consumer.pause(partitions);
    }
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
      if (record.topic().equals(source.topic)) {
        fetched.add(FetchedRecord.of(record));
      } else {
        hear(
            record.offset(),
            JsonCodec.read(new String(record.value(), UTF_8), WatermarkOrder.class));
      }
    }
    // A reader that is restored must first learn whether it has been halted or superseded.
    informed = informed || consumer.currentLag(orderPartition).orElse(1) == 0;
    Set<Integer> waiting = new HashSet<>();
    for (FetchedRecord record : fetched) {
      if (waiting.add(record.partition())) {
        next.put(record.partition(), record.offset());
      }
    }
    next.replaceAll(
        (partition, offset) ->
            waiting.contains(partition) ? offset : consumer.position(place(partition)));
  }

  private void hear(long offset, WatermarkOrder order) {
    superseded |= order.epoch() > launch.epoch();
    if (order.epoch() == launch.epoch()) {
      heardAt = System.nanoTime();
      orders.put(offset, order);
      Set<Integer> added = new HashSet<>(own(order.position()).keySet());
      added.removeAll(next.keySet());
      if (!added.isEmpty()) {
        added.forEach(partition -> next.put(partition, 0L));
        assign(added);
      }
    }
  }

  /** Takes the next watermark, if all records before it have been emitted. */
  private void obey() {
    while (announced.isEmpty()
        && !orders.isEmpty()
        && hasRead(orders.firstEntry().getValue().position())) {
      lastOrder = orders.firstKey();
      WatermarkOrder order = requireNonNull(orders.remove(lastOrder));
      halted = order.halt();
      if (order.watermark() > watermark) {
        // After a savepoint, the holder learns only from these where the reader is.
        next.forEach(
            (partition, offset) ->
                announced.add(FetchedRecord.ofWatermark(partition, offset, order.watermark())));
        if (next.isEmpty()) {
          announced.add(FetchedRecord.ofWatermark(-1, 0, order.watermark()));
        }
      }
    }
  }

  private boolean hasRead(StreamPosition position) {
    return own(position).entrySet().stream()
        .allMatch(it -> next.getOrDefault(it.getKey(), 0L) >= it.getValue());
  }

  private Map<Integer, Long> own(StreamPosition position) {
    Map<Integer, Long> offsets =
        new HashMap<>(
            Optional.ofNullable(position.topics().get(source.topic))
                .map(StreamPosition.TopicOffsets::offsets)
                .orElse(Map.of()));
    offsets.keySet().removeIf(partition -> !source.owns(partition));
    return offsets;
  }

  private void assign(Set<Integer> added) {
    consumer.assign(
        Stream.concat(next.keySet().stream().map(this::place), Stream.of(orderPartition)).toList());
    added.forEach(
        partition -> consumer.seek(place(partition), requireNonNull(next.get(partition))));
  }

  private TopicPartition place(int partition) {
    return new TopicPartition(source.topic, partition);
  }
}
