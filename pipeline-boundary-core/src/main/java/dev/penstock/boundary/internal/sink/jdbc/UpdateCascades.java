package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The ON UPDATE actions among tables that one statement changes. PostgreSQL carries them out at its
 * end, so they also reach the rows that it has just written, which then differ from the gated ones.
 *
 * @param keys the keys with such an action that lead from one of those tables to one of them
 */
record UpdateCascades(
    SinkTransaction sql, List<ForeignKey> keys, Function<TargetTable, TableChange> changes) {
  void requireNoneReachStagedRows() throws SQLException, SinkException {
    for (ForeignKey key : keys) {
      Optional<String> changed = changedParents(key, new HashSet<>());
      if (changed.isPresent()
          && changes
              .apply(key.childOutput().orElseThrow())
              .writesAny(sql, key.child(), refersTo(key, "s", changed.get()))) {
        throw new SinkException(
            FailureClass.BAD_DATA,
            "the foreign key %s is ON UPDATE %s, and would change staged rows of %s that refer to a value which this run also changes. Refer to the new value, or give the old one to another row in a later run"
                .formatted(key.name(), key.onUpdate(), key.child().table()));
      }
    }
  }

  /**
   * The condition that a parent's row {@code t} gets another key, from its merge or from a key's
   * action.
   */
  private Optional<String> changedParents(ForeignKey key, Set<ForeignKey> seen) {
    if (!seen.add(key)) {
      return Optional.empty();
    }
    List<String> causes = new ArrayList<>();
    changes
        .apply(key.parentOutput())
        .merge()
        .flatMap(merge -> merge.changes(key.parent()))
        .ifPresent(causes::add);
    for (ForeignKey above : keys) {
      if (above.isFrom(List.of(key.parentOutput()))
          && !Collections.disjoint(above.child().columns(), key.parent().columns())) {
        changedParents(above, seen).ifPresent(parents -> causes.add(refersTo(above, "t", parents)));
      }
    }
    return causes.isEmpty() ? Optional.empty() : Optional.of(String.join(" OR ", causes));
  }

  private static String refersTo(ForeignKey key, String child, String parents) {
    return "(%s) IN (SELECT %s FROM %s t WHERE %s)"
        .formatted(key.child().key(child), key.parent().key("t"), key.parent().table(), parents);
  }
}
