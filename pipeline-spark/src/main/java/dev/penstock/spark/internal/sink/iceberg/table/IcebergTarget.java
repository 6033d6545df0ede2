package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;

/** An open Iceberg table. The sink makes every change to it through {@link #commit}. */
public record IcebergTarget(Destination destination, TableOperations operations) {
  private static final int TRIES = 30;

  /** Works out a change from one state of the table alone. */
  public interface MetadataEdit {
    /**
     * The change to make. It is empty if that state needs none, which must be so once the change
     * has been made.
     */
    Optional<TableMetadata.Builder> on(TableMetadata base) throws IOException;
  }

  public TableMetadata current() {
    return operations.current();
  }

  /** The table held at one state, for reading, and for drafting snapshots. */
  public Table at(TableMetadata state) {
    return new BaseTable(new FrozenTableOperations(operations, state), destination.location());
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

  /** The top-level column of that name, or else of that name in other letter case. */
  public static Types.NestedField column(Schema table, String name) throws SinkException {
    return table.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(column -> !column.name().equals(name)))
        .orElseThrow(
            () -> IcebergFailures.unfit("it has no column " + name + ". Add it, or name another"));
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
