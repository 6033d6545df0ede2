package dev.penstock.flink.internal.sink;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * Finds out whether Kafka has really committed a step. If a transaction has timed out, Flink's
 * committer only logs an error. It logs the same when a restored state repeats a commit, so the
 * broker is asked how the transaction ended.
 */
record KafkaCommitCheck(JobPlan plan, Committer<KafkaCommittable> committer)
    implements Committer<KafkaCommittable> {
  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    List<CommitRequest<KafkaCommittable>> refused = new ArrayList<>();
    committer.commit(
        requests.stream()
            .<CommitRequest<KafkaCommittable>>map(it -> new WatchedRequest(it, refused))
            .toList());
    if (refused.isEmpty()) {
      return;
    }
    try (KafkaCluster cluster = new KafkaCluster(plan.connection());
        JobAdmission admission = new JobAdmission(plan)) {
      for (CommitRequest<KafkaCommittable> request : refused) {
        KafkaCommittable sent = request.getCommittable();
        String id = sent.getTransactionalId();
        if (!cluster.hasCommitted(id, sent.getProducerId(), sent.getEpoch())) {
          stopIfAwaited(id, cluster, admission);
        }
        request.signalAlreadyCommitted();
      }
    }
  }

  @Override
  public void close() throws Exception {
    committer.close();
  }

  /**
   * A step that is no longer decided was confirmed before Kafka forgot it, or has been accounted
   * for.
   */
  private void stopIfAwaited(String id, KafkaCluster cluster, JobAdmission admission)
      throws IOException {
    StreamStore.StreamSnapshot stream = admission.awaitStart();
    StreamState state = stream.state();
    DecidedStep step =
        plan.transactions().parse(id).flatMap(name -> name.stepAmong(state.decided())).orElse(null);
    if (step == null) {
      return;
    }
    String reason =
        "Kafka did not commit rows of step %s, for the input from %s to %s, as happens when an outage outlasts transaction.timeout.ms"
            .formatted(
                step.number(),
                SafeText.shorten(state.position().describe(), 300),
                SafeText.shorten(step.submission().position().describe(), 300));
    StreamStore.StreamReply reply =
        admission
            .streams()
            .invalidate(
                stream.holder().orElseThrow().lease(),
                step.number(),
                OutputRanges.of(plan, cluster).of(step),
                reason);
    if (reply.state().decided().contains(step)) {
      throw new IOException("Cannot record that " + reason + ": the attempt has ended.");
    }
    throw StreamEnded.of(
        new PipelineException(
            ExitCode.FAILED,
            "Cannot go on with %s: %s. Its outputs are now INVALID. To write those rows again, reset it to before that input."
                .formatted(plan.pipelineId(), reason)));
  }

  /** Keeps a refusal from Flink, which would ignore it or restart without end. */
  private record WatchedRequest(
      CommitRequest<KafkaCommittable> request, List<CommitRequest<KafkaCommittable>> refused)
      implements CommitRequest<KafkaCommittable> {
    @Override
    public void signalFailedWithKnownReason(Throwable cause) {
      refused.add(request);
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable cause) {
      if (CauseChain.include(cause, InvalidPidMappingException.class)
          || CauseChain.include(cause, InvalidProducerEpochException.class)
          || CauseChain.include(cause, InvalidTxnStateException.class)
          || CauseChain.include(cause, ProducerFencedException.class)) {
        refused.add(request);
      } else {
        request.signalFailedWithUnknownReason(cause);
      }
    }

    @Override
    public KafkaCommittable getCommittable() {
      return request.getCommittable();
    }

    @Override
    public int getNumberOfRetries() {
      return request.getNumberOfRetries();
    }

    @Override
    public void retryLater() {
      request.retryLater();
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable committable) {
      request.updateAndRetryLater(committable);
    }

    @Override
    public void signalAlreadyCommitted() {
      request.signalAlreadyCommitted();
    }
  }
}
