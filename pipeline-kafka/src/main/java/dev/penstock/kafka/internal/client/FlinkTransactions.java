package dev.penstock.kafka.internal.client;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the Kafka transactions of a stream on Flink, and aborts those that a job has left open.
 * Each submitted job has names of its own, so a stale one cannot fence its successor's producers.
 * Flink adds the subtask and the number of the first checkpoint that may commit the transaction.
 */
public record FlinkTransactions(String pipelineId) {
  /** One of Flink's transactions. */
  public record TransactionName(String job, long checkpoint) {
    /** Whether a state that was taken at this checkpoint commits the transaction. */
    public boolean isCommittedBy(FlinkCheckpoint state) {
      return job.equals(state.job()) && checkpoint <= state.number();
    }

    /** The first of these steps that commits the transaction. */
    public Optional<DecidedStep> stepAmong(List<DecidedStep> steps) {
      return steps.stream()
          .filter(
              step -> FlinkCheckpoint.of(step.submission()).filter(this::isCommittedBy).isPresent())
          .findFirst();
    }
  }

  public String prefix(String job, String topic) {
    return pipelineId + ".flink." + job + "." + topic;
  }

  /** Empty for any other transaction. */
  public Optional<TransactionName> parse(String transactionalId) {
    Matcher parts =
        Pattern.compile(
                Pattern.quote(pipelineId) + "\\.flink\\.(\\p{XDigit}+)\\..+-\\d+-(\\d{1,18})")
            .matcher(transactionalId);
    return parts.matches()
        ? Optional.of(new TransactionName(parts.group(1), Long.parseLong(parts.group(2))))
        : Optional.empty();
  }

  /**
   * Aborts some of the open transactions, which would hide all later records of their partitions.
   */
  public void abort(KafkaCluster cluster, Predicate<TransactionName> which) {
    List<String> ids =
        cluster.openTransactions().stream()
            .filter(id -> parse(id).filter(which).isPresent())
            .toList();
    if (!ids.isEmpty()) {
      cluster.abort(ids);
    }
  }
}
