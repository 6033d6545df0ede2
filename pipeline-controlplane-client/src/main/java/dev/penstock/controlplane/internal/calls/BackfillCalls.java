package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Backfills;
import dev.penstock.runtime.store.RunRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The remote form of {@link Backfills}, whose lists come in pages. */
public interface BackfillCalls extends Backfills {
  /** Lists backfills, newest first. */
  ResultPage<Backfill> page(Optional<String> cursor, int limit);

  /** See {@link #runs}. */
  ResultPage<RunRecord> pageOfRuns(
      String id, Set<Backfill.Standing> standings, Optional<String> cursor, int limit);

  @Override
  default List<Backfill> list(int limit) {
    return ResultPage.first(limit, this::page);
  }

  @Override
  default List<RunRecord> runs(String id, Set<Backfill.Standing> standings, int limit) {
    return ResultPage.first(limit, (cursor, size) -> pageOfRuns(id, standings, cursor, size));
  }
}
