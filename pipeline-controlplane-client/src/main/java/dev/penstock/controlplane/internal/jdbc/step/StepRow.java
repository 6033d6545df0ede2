package dev.penstock.controlplane.internal.jdbc.step;

import dev.penstock.controlplane.internal.jdbc.asset.NoticeColumns;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/**
 * What the rules need of a version that stands for steps.
 *
 * @param pinned whether a run has pinned it, so that it must go on ending where it does
 */
public record StepRow(
    long id, StepRecord record, Optional<StoredNotice> invalidation, boolean pinned) {
  static StepRow read(ResultSet row) throws SQLException {
    return new StepRow(
        row.getLong("id"),
        StepRepository.read(row),
        NoticeColumns.invalidation(row),
        row.getBoolean("pinned"));
  }

  public StoredVersion version() {
    return record.version();
  }

  public StepRange steps() {
    return record.steps();
  }

  /**
   * Whether the steps that follow may join it, without losing anything that someone will ask for.
   */
  public boolean canTakeIn(String runId, StepRange next) {
    return !pinned
        && steps().kind() == StepRange.StepKind.ROUTINE
        && next.kind() == StepRange.StepKind.ROUTINE
        && version().runId().equals(Optional.of(runId));
  }
}
