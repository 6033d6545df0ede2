package dev.penstock.controlplane.internal.jdbc.step;

import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.util.List;

/**
 * Keeps each stream's {@link StreamState} among the checkpoints, under a name that no asset can
 * have. Whoever changes one has locked a run of the stream, and then its pipeline.
 */
public final class StreamStateRepository {
  private static final String PREFIX = "stream:";
  private static final String CREATE =
      "INSERT INTO pipeline_checkpoint (asset, body) VALUES (:name, :body) ON CONFLICT DO NOTHING";

  /** In the order of bytes, a semicolon follows a colon. */
  private static final String PIPELINES =
      """
      SELECT substr(asset, 8) FROM pipeline_checkpoint
      WHERE asset > 'stream:' AND asset < 'stream;' AND {scope substr(asset, 8)} ORDER BY asset
      """;

  private StreamStateRepository() {}

  /** The name of the state, which is also the subject of the stream's resets. */
  public static String name(String pipelineId) {
    return PREFIX + pipelineId;
  }

  /** Gives a stream its state, unless it has one. */
  public static void create(StatementBatch writes, String pipelineId) {
    writes
        .add(CREATE)
        .bind("name", name(pipelineId))
        .bind("body", JsonCodec.write(StreamState.NEW));
  }

  public static List<String> pipelines(StoreTx tx) {
    return tx.query(PIPELINES).mapTo(String.class).list();
  }

  public static StreamState get(StoreTx tx, String pipelineId) {
    return tx.query("SELECT body FROM pipeline_checkpoint WHERE asset = :name")
        .bind("name", name(pipelineId))
        .mapTo(String.class)
        .findOne()
        .map(body -> JsonCodec.read(body, StreamState.class))
        .orElse(StreamState.NEW);
  }

  public static StreamState lock(StoreTx tx, String pipelineId) {
    tx.lock("pipeline", List.of(pipelineId));
    return get(tx, pipelineId);
  }

  public static void save(StoreTx tx, String pipelineId, StreamState state) {
    tx.inBatch(
        writes ->
            writes
                .add("UPDATE pipeline_checkpoint SET body = :body WHERE asset = :name")
                .bind("name", name(pipelineId))
                .bind("body", JsonCodec.write(state))
                .requireOneRow("The stream " + pipelineId + " has no state"));
  }
}
