package dev.penstock.flink.internal.sink;

import dev.penstock.kafka.internal.client.KafkaCluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;

/** Asks the broker how one of Flink's transactions has ended. */
public record CommitOutcome(KafkaCluster cluster) {
  public boolean hasCommitted(KafkaCommittable transaction) throws InterruptedException {
    return cluster.hasCommitted(transaction.getTransactionalId()) || wasResumed(transaction);
  }

  /**
   * A restored committer may raise the epoch right after its commit, which leaves the id empty at
   * the next epoch. An abort from outside raises the epoch itself, so the id is then empty only at
   * a later one.
   */
  private boolean wasResumed(KafkaCommittable transaction) throws InterruptedException {
    String id = transaction.getTransactionalId();
    Admin admin = Admin.create(new HashMap<String, Object>(cluster.connection().clientSettings()));
    try {
      TransactionDescription last = admin.describeTransactions(List.of(id)).description(id).get();
      return last.state() == TransactionState.EMPTY
          && last.producerId() == transaction.getProducerId()
          && last.producerEpoch() == transaction.getEpoch() + 1;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TransactionalIdNotFoundException) {
        return false;
      }
      throw cluster.failure("look up the transaction " + id, e);
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
