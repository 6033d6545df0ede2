package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What an incremental run was handed at its latest claim, and what it has submitted.
 *
 * @param generations the sum of its tables' generations at the claim
 */
record CursorProgress(long generations, Map<String, String> before, Map<String, String> after) {
  /** Reads a row of {@code pipeline_run}. */
  static CursorProgress read(ResultSet row) throws SQLException {
    return new CursorProgress(
        row.getLong("state_version"),
        JsonCodec.readMap(ResultColumns.text(row, "state_at_claim").orElse("{}"), String.class),
        JsonCodec.readMap(row.getString("state"), String.class));
  }

  boolean movesCursor() {
    return !before.equals(after);
  }

  /** Whether one of the tables no longer has the state that the run started from. */
  boolean isOvertaken(List<Map<String, String>> tableStates) {
    return tableStates.stream().anyMatch(state -> !state.equals(before));
  }

  /** An approved run that kept no cursor must not set back the one that later runs have left. */
  Map<String, String> stateToCommit(Supplier<List<Map<String, String>>> tableStates) {
    return movesCursor() ? after : tableStates.get().stream().findFirst().orElse(after);
  }
}
