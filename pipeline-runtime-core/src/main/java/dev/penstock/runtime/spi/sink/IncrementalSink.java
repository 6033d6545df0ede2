package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * An in-place sink that takes increments: appends or merges, which build on the rows that the table
 * has. Applying one twice would double its rows, so {@link #apply} must commit the rows, the marker
 * and the checkpoint as one.
 */
public interface IncrementalSink extends InPlaceSink {
  /**
   * The {@link PendingChange#checkpoint} that was committed with the rows that the table has now.
   * It is read at each launch, and wins over the store's copy, so that a table that was restored
   * from a backup gets its lost rows again.
   *
   * @return empty text if the table is known to hold no increment, and empty if that cannot be told
   */
  Optional<String> checkpoint(Destination destination) throws IOException;

  /**
   * Compares a sealed increment with the rows that the table has now, and changes nothing. It is
   * called at the gate, and again before an increment that was blocked is published.
   *
   * @param keys the contract's keys, which must still be unique once the increment is applied
   * @param outOfOrder whether the table has taken in newer data than the increment's
   * @return a result from {@link IncrementConflicts} for each kind of harm that applying it would
   *     do
   */
  List<CheckResult> findConflicts(
      Destination destination, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder)
      throws IOException;

  /**
   * For a merge with {@link StagingKind#SQL_TABLE}, the quoted name of the version's table of keys
   * to delete. Its columns are the keys, and then any version column. It is called after {@link
   * #stage}.
   *
   * @return empty if the sink takes no deletions that way
   */
  default Optional<String> deletionsTable(Destination destination, String version)
      throws IOException {
    return Optional.empty();
  }

  /**
   * Notes that a merge's job is about to stage rows with just these columns, so that existing rows
   * keep their values in all others. It is called after {@link #stage}, by {@code StagedTable}.
   *
   * @throws SinkException if the sink cannot merge just those columns, which by default it cannot
   *     unless the definition lists them
   */
  default void nameColumns(Destination destination, String version, List<String> columns)
      throws IOException {
    if (destination.columns().isEmpty()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "its sink must be told which columns a merge sets. List them under 'columns' in the definition");
    }
  }
}
