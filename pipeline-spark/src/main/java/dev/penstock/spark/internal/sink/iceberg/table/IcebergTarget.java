package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** An open table, and the one way in which the sink changes it. */
public record IcebergTarget(AssetLayout layout, TableOperations operations) {
  private static final int TRIES = 30;

  /** Works out a change from one state of the table alone. */
  public interface MetadataEdit {
    /** Empty if that state needs none, which must be so once the change has been made. */
    Optional<TableMetadata.Builder> on(TableMetadata base) throws IOException;
  }

  public TableMetadata current() {
    return operations.current();
  }

  public OutputSpec.TableSpec spec() {
    return layout.table().orElseThrow();
  }

  /** The table held at one state, for reading, and for drafting snapshots. */
  public Table at(TableMetadata state) {
    return new BaseTable(new FrozenTableOperations(operations, state), layout.location());
  }

  /**
   * Commits an edit against the state that it was worked out from. After a conflict, or a commit of
   * unknown outcome, the edit is asked again with the state that the catalog then has.
   *
   * @return whether this call is known to have changed the table
   */
  public boolean commit(MetadataEdit edit) throws IOException {
    for (int tries = 1; ; tries++) {
      TableMetadata base = tries == 1 ? operations.current() : operations.refresh();
      Optional<TableMetadata.Builder> change = edit.on(base);
      if (change.isEmpty()) {
        return false;
      }
      try {
        operations.commit(base, change.get().build());
        return true;
      } catch (CommitFailedException | CommitStateUnknownException e) {
        if (tries == TRIES) {
          throw IcebergFailures.because(
              e,
              FailureClass.TRANSIENT,
              "its catalog confirmed none of "
                  + TRIES
                  + " commits, as when other writers keep getting ahead");
        }
        pause(tries);
      }
    }
  }

  private static void pause(int tries) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(40L * tries));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
