package dev.penstock.flink.internal.sink;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks the store whether a job may touch its sinks. A job that may not is kept waiting, until its
 * gate either admits it or ends it. The store is opened when it is needed, also after a close.
 */
final class JobAdmission implements AutoCloseable {
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final JobPlan plan;
  private @Nullable RuntimeStore store;

  JobAdmission(JobPlan plan) {
    plan.requireGate();
    this.plan = plan;
  }

  /** Returns once the job holds a live lease, and so no other can take over for a while. */
  StreamStore.StreamSnapshot awaitStart() throws IOException {
    return await(holder -> holder.filter(it -> it.live() && it.settled()).isPresent());
  }

  /**
   * Returns unless another job has begun to take over. That job looks for our checkpoints only
   * after it has claimed the lease, so it finds the one that we are about to commit.
   */
  void awaitCommit() throws IOException {
    var unused = await(holder -> holder.map(StreamStore.StreamHolder::settled).orElse(true));
  }

  StreamStore streams() {
    if (store == null) {
      store = plan.openStore();
    }
    return store.streams();
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
      store = null;
    }
  }

  private StreamStore.StreamSnapshot await(Predicate<Optional<StreamStore.StreamHolder>> allows)
      throws IOException {
    for (long pause = 20; ; pause = Math.min(pause + pause / 4, LONGEST_PAUSE_MILLIS)) {
      try {
        StreamStore.StreamSnapshot stream = streams().peek(plan.pipelineId());
        if (stream.state().job().equals(Optional.of(plan.job())) && allows.test(stream.holder())) {
          return stream;
        }
      } catch (StoreUnavailable e) {
        // The gate warns of the outage.
      }
      if (!StoreRetry.sleep(Duration.ofMillis(pause))) {
        throw new InterruptedIOException("The job was cancelled while it waited for its gate.");
      }
    }
  }
}
