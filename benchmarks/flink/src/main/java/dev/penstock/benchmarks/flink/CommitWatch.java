package dev.penstock.benchmarks.flink;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Notes every 10 ms how far a {@code read_committed} consumer could read. Reading the records while
 * a job runs would take CPU time from both contenders, and so make them look more alike.
 */
final class CommitWatch implements AutoCloseable {
  private final Deque<StableOffsets> samples = new ConcurrentLinkedDeque<>();
  private final CompletableFuture<Void> sampling;
  private volatile boolean closed;

  private record StableOffsets(Map<TopicPartition, Long> ends, long time) {
    boolean cover(Map<TopicPartition, Long> offsets) {
      return offsets.entrySet().stream()
          .allMatch(it -> ends.getOrDefault(it.getKey(), 0L) >= it.getValue());
    }
  }

  CommitWatch(KafkaCluster cluster, Set<TopicPartition> partitions) {
    sampling =
        CompletableFuture.runAsync(
            () -> sample(cluster, partitions), work -> DaemonThreads.start("commit-watch", work));
  }

  /** Waits until so many offsets are committed. The markers of transactions count among them. */
  void await(long offsets, LocalCluster.RunningJob job) throws InterruptedException {
    while (samples.isEmpty()
        || samples.getLast().ends().values().stream().mapToLong(Long::longValue).sum() < offsets) {
      pause(job);
    }
  }

  /** When all records before these offsets were first visible, by {@link System#nanoTime}. */
  long visibleAt(Map<TopicPartition, Long> offsets, LocalCluster.RunningJob job)
      throws InterruptedException {
    while (!samples.getLast().cover(offsets)) {
      pause(job);
    }
    return samples.stream().filter(it -> it.cover(offsets)).findFirst().orElseThrow().time();
  }

  @Override
  public void close() {
    closed = true;
    sampling.join();
  }

  private void pause(LocalCluster.RunningJob job) throws InterruptedException {
    job.check();
    if (sampling.isDone()) {
      sampling.join();
    }
    Thread.sleep(20);
  }

  private void sample(KafkaCluster cluster, Set<TopicPartition> partitions) {
    try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer()) {
      consumer.assign(partitions);
      while (!closed) {
        samples.add(new StableOffsets(consumer.endOffsets(partitions), System.nanoTime()));
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
