package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import java.util.List;
import java.util.Locale;

/**
 * Finds assets by a part of their name, and runs and backfills by their id, in the caller's scope.
 */
public final class NameSearch {
  /**
   * How many of the latest runs, and of the latest backfills, can be found by the end of their id.
   */
  public static final int RECENT = 5_000;

  /** The console shortens an id to its last 12 characters. */
  private static final int MIN_ID_END = 8;

  /** LIKE would read an underscore, which names often have, as a wildcard. */
  private static final String ASSETS =
      """
      SELECT asset FROM pipeline_asset
      WHERE replace(lower(asset), :part, '') <> lower(asset) AND (producer IS NULL OR {scope producer})
      ORDER BY length(asset), asset LIMIT :limit
      """;

  private static final String BY_ID =
      """
      SELECT <kind>_id FROM (
        SELECT <kind>_id, pipeline_id FROM pipeline_<kind> WHERE <kind>_id = :id
        UNION
        SELECT <kind>_id, pipeline_id FROM (
          SELECT <kind>_id, pipeline_id FROM pipeline_<kind> ORDER BY id DESC LIMIT :recent) recent
        WHERE substr(<kind>_id, length(<kind>_id) - length(:id) + 1) = :id) matching
      WHERE {scope pipeline_id} ORDER BY <kind>_id LIMIT 20
      """;

  private final StoreDatabase database;

  public NameSearch(JdbcStore store) {
    database = store.database();
  }

  /** The names that contain the text in any letter case, shortest first. */
  public List<String> assets(String part, int limit) {
    return database.read(
        tx ->
            tx.query(ASSETS)
                .bind("part", part.toLowerCase(Locale.ROOT))
                .bind("limit", limit)
                .mapTo(String.class)
                .list());
  }

  public List<String> runIds(String idOrEnd) {
    return ids("run", idOrEnd);
  }

  public List<String> backfillIds(String idOrEnd) {
    return ids("backfill", idOrEnd);
  }

  private List<String> ids(String kind, String idOrEnd) {
    return database.read(
        tx ->
            tx.query(BY_ID)
                .define("kind", kind)
                .bind("id", idOrEnd)
                .bind("recent", idOrEnd.length() < MIN_ID_END ? 0 : RECENT)
                .mapTo(String.class)
                .list());
  }
}
