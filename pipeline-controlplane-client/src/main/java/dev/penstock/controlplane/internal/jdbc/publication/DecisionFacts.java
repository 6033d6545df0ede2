package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.CurrentPolicy;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.Optional;

/**
 * What the store knows of a run that is reporting, read in one query after its row has been locked.
 *
 * @param firstClaim when its first attempt began; empty if it has had none
 */
public record DecisionFacts(RunRow run, CurrentPolicy policy, Optional<Long> firstClaim) {
  private static final String QUERY =
      """
      SELECT <clock> AS now, r.*, p.version AS current_version, p.body AS current_body,
        (SELECT started_at FROM pipeline_attempt WHERE run_id = :runId AND attempt = 1) AS first_claim
      FROM pipeline_run r
      LEFT JOIN (SELECT version, body FROM pipeline_policy ORDER BY version DESC LIMIT 1) p ON TRUE
      WHERE r.run_id = :runId
      """;

  public static DecisionFacts read(StoreTx tx, String runId) {
    return tx.query(QUERY)
        .bind("runId", SafeText.shorten(runId, 200))
        .map(
            (row, context) -> {
              tx.readClock(row);
              return new DecisionFacts(
                  RunRow.read(row),
                  CurrentPolicy.read(row),
                  ResultColumns.number(row, "first_claim"));
            })
        .findOne()
        .orElseThrow(() -> RunRepository.unknown(runId));
  }
}
