package dev.penstock.flink.internal.sink;

import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;

/**
 * Commits files and dead letters only while no other job has taken the stream over, since a folder
 * or a table cannot refuse a stale job by itself.
 */
record FencedCommitter<C>(JobAdmission admission, Committer<C> committer) implements Committer<C> {
  @Override
  public void commit(Collection<CommitRequest<C>> requests)
      throws IOException, InterruptedException {
    if (!requests.isEmpty()) {
      admission.awaitCommit();
    }
    committer.commit(requests);
  }

  @Override
  public void close() throws Exception {
    try (admission) {
      committer.close();
    }
  }
}
