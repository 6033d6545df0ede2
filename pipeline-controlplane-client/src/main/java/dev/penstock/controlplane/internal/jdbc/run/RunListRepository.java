package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Lists runs for an operator. */
public final class RunListRepository {
  private RunListRepository() {}

  /** Only the filters that are given reach the SQL, so that the planner can use their indexes. */
  public static ResultPage<RunRecord> page(
      StoreTx tx,
      Optional<String> pipelineId,
      Optional<RunStatus> status,
      Optional<Publication> publication,
      Optional<String> cursor,
      int limit) {
    String filters =
        partialIndex(status, publication)
            + (pipelineId.isPresent() ? " AND pipeline_id = :pipelineId" : "")
            + (status.isPresent() ? " AND status = :status" : "")
            + (publication.isPresent() ? " AND publication = :publication" : "");
    Query query =
        tx.query(
                "SELECT * FROM pipeline_run WHERE id < :cursor AND {scope pipeline_id} <filters> ORDER BY id DESC LIMIT :limit")
            .define("filters", filters)
            .bind("pipelineId", pipelineId.map(id -> SafeText.shorten(id, 300)))
            .bind("status", status.map(Enum::name))
            .bind("publication", publication.map(Enum::name));
    return PagedQuery.newest(query, cursor, limit, (row, ctx) -> RunRecordReader.read(tx, row));
  }

  /** Returns the id of the run that was opened next for the same key. There must be one. */
  public static String successor(StoreTx tx, RunRow run) {
    String sql =
        "SELECT run_id FROM pipeline_run WHERE run_key = :key AND key_sequence = :sequence + 1";
    return tx.query(sql).bindMethods(run).mapTo(String.class).one();
  }

  /** Repeats the condition of a partial index, so that a search for rare runs reads no history. */
  private static String partialIndex(
      Optional<RunStatus> status, Optional<Publication> publication) {
    if (status.filter(wanted -> !wanted.isFinal()).isPresent()) {
      return " AND ended_at IS NULL";
    }
    Publication wanted = publication.orElse(Publication.NONE);
    boolean unusual =
        status.orElse(RunStatus.SUCCEEDED) != RunStatus.SUCCEEDED
            || (wanted != Publication.NONE && wanted != Publication.PUBLISHED);
    return unusual
        ? " AND (status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED'))"
        : "";
  }
}
