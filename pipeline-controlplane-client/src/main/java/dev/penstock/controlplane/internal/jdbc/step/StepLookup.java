package dev.penstock.controlplane.internal.jdbc.step;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;

/**
 * Finds the confirmed steps of an asset that its batch readers ask about. All lists are oldest
 * first.
 */
public final class StepLookup {
  private static final String OVERLAPPING =
      """
      SELECT * FROM pipeline_version
      WHERE asset = :asset AND events_until > :from AND events_from < :until ORDER BY generation + 0
      """;

  private static final String CONFIRMED =
      """
      SELECT * FROM pipeline_version
      WHERE asset = :asset AND steps IS NOT NULL AND publication = 'PUBLISHED' ORDER BY generation
      """;

  private static final String RESETS =
      """
      SELECT * FROM pipeline_version
      WHERE asset = :asset AND steps LIKE '%"RESET"%' AND publication = 'PUBLISHED' ORDER BY generation
      """;

  private static final String NEWEST_FIRST =
      """
      SELECT * FROM pipeline_version
      WHERE asset = :asset AND steps IS NOT NULL AND publication = 'PUBLISHED' ORDER BY id DESC LIMIT 100
      """;

  private StepLookup() {}

  /** The versions that hold events of an interval, or all versions if there is none. */
  public static List<StepRecord> holding(StoreTx tx, String asset, Optional<Interval> events) {
    if (events.isEmpty()) {
      return records(tx.query(CONFIRMED).bind("asset", asset)).list();
    }
    return records(
            tx.query(OVERLAPPING)
                .bind("asset", asset)
                .bind("from", events.get().start())
                .bind("until", events.get().end()))
        .filter(record -> record.steps().times().overlaps(events.get()))
        .list();
  }

  public static List<StepRecord> resets(StoreTx tx, String asset) {
    return records(tx.query(RESETS).bind("asset", asset))
        .filter(record -> record.steps().kind() == StepRange.StepKind.RESET)
        .list();
  }

  /**
   * The last watermark that a step had, which a reset may have withdrawn since. If there was none,
   * it is the time of the asset's earliest event.
   */
  public static Optional<Instant> earlierWatermark(StoreTx tx, String asset) {
    return records(tx.query(NEWEST_FIRST).bind("asset", asset))
        .withStream(all -> all.flatMap(record -> record.steps().watermark().stream()).findFirst())
        .or(
            () ->
                tx.query("SELECT min(events_from) FROM pipeline_version WHERE asset = :asset")
                    .bind("asset", asset)
                    .mapTo(Instant.class)
                    .findOne());
  }

  private static ResultIterable<StepRecord> records(Query query) {
    return query.map((row, context) -> StepRepository.read(row));
  }
}
