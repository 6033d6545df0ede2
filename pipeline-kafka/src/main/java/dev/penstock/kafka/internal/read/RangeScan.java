package dev.penstock.kafka.internal.read;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the committed records of some ranges, one partition after another. It owns its cluster,
 * and closes that at the end of the ranges, or else with the attempt.
 */
final class RangeScan implements RunServices.AttemptResource {
  private static final Duration POLL = Duration.ofMillis(100);

  /** How long it waits without getting further, as behind another producer's open transaction. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Run run;
  private final KafkaCluster cluster;
  private final TopicRanges ranges;
  private final Deque<StreamPin.PartitionRange> left = new ArrayDeque<>();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private volatile boolean closed;
  private boolean finished;

  RangeScan(Run run, KafkaCluster cluster, TopicRanges ranges) {
    this.run = run;
    this.cluster = cluster;
    this.ranges = ranges;
    ranges.ranges().stream().filter(range -> range.from() < range.to()).forEach(left::add);
  }

  /** The next record, or null after the last. */
  synchronized @Nullable ConsumerRecord<byte[], byte[]> next() {
    while (!finished) {
      requireOpen();
      if (left.isEmpty()) {
        ranges.requireSameTopic(cluster);
        finished = true;
        close();
      } else if (!fetched.hasNext()) {
        fetch(left.getFirst());
      } else {
        ConsumerRecord<byte[], byte[]> record = fetched.next();
        if (record.offset() < left.getFirst().to()) {
          return record;
        }
      }
    }
    return null;
  }

  @Override
  public void close() {
    // A thread that the job has left behind sees the flag within one poll.
    closed = true;
    synchronized (this) {
      if (consumer != null) {
        KafkaCluster.discard(consumer);
        consumer = null;
      }
      fetched = Collections.emptyIterator();
      cluster.close();
    }
  }

  /** Fetches more of a range, or drops it if it has been read. */
  private void fetch(StreamPin.PartitionRange range) {
    TopicPartition partition = new TopicPartition(ranges.topic(), range.partition());
    if (consumer == null) {
      // A fetch that waits at the end of one range would hold up the next.
      consumer = cluster.consumer(Map.of("fetch.max.wait.ms", "20"));
    }
    KafkaConsumer<byte[], byte[]> client = consumer;
    try {
      if (!client.assignment().contains(partition)) {
        client.assign(List.of(partition));
        client.seek(partition, range.from());
      }
      long position = client.position(partition);
      if (position >= range.to()) {
        left.removeFirst();
        return;
      }
      for (long since = System.nanoTime(); client.position(partition) == position; ) {
        run.throwIfStopped();
        requireOpen();
        if (System.nanoTime() - since > PATIENCE.toNanos()) {
          throw new TimeoutException("Offset " + position + " of " + partition + " did not arrive");
        }
        fetched = client.poll(POLL).iterator();
      }
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      if (e instanceof OffsetOutOfRangeException) {
        ranges.requireReadable(cluster);
      }
      throw cluster.failure("read the topic " + ranges.topic(), e);
    }
  }

  private void requireOpen() {
    if (closed) {
      throw PipelineException.invalid(
          "Cannot read on in the topic %s: its records were closed. Read them before the job closes them or returns."
              .formatted(ranges.topic()));
    }
  }
}
