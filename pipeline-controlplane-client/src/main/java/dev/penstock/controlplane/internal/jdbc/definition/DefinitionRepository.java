package dev.penstock.controlplane.internal.jdbc.definition;

import dev.penstock.controlplane.internal.jdbc.asset.AssetNameIndex;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;

/** Keeps each definition that a run or a deployment has used, under the digest of its JSON. */
public final class DefinitionRepository {
  private static final String KEEP =
      """
      INSERT INTO pipeline_definition (digest, pipeline_id, body)
      VALUES (:digest, :pipelineId, :body) ON CONFLICT DO NOTHING
      """;

  private static final String ADD_INPUT =
      """
      INSERT INTO pipeline_input (asset, digest, pipeline_id, name)
      VALUES (:asset, :digest, :pipelineId, :name) ON CONFLICT DO NOTHING
      """;

  private DefinitionRepository() {}

  /** Stores a definition if it is new, and returns its digest. */
  public static String keep(StoreTx tx, PipelineSpec definition) {
    String digest = tx.definitions().digest(definition);
    if (!tx.query("SELECT count(*) > 0 FROM pipeline_definition WHERE digest = :digest")
        .bind("digest", digest)
        .mapTo(Boolean.class)
        .one()) {
      tx.inBatch(writes -> insert(writes, digest, definition));
    }
    return digest;
  }

  public static PipelineSpec get(StoreTx tx, String digest) {
    return tx.definitions()
        .get(
            digest,
            () ->
                tx.query("SELECT body FROM pipeline_definition WHERE digest = :digest")
                    .bind("digest", digest)
                    .mapTo(String.class)
                    .one());
  }

  /** The inputs get rows of their own, so that an asset's readers can be found by an index. */
  private static void insert(StatementBatch writes, String digest, PipelineSpec definition) {
    writes
        .add(KEEP)
        .bind("digest", digest)
        .bind("pipelineId", definition.pipelineId())
        .bind("body", JsonCodec.write(definition));
    for (InputSpec input : definition.inputs()) {
      writes
          .add(ADD_INPUT)
          .bind("asset", input.asset())
          .bind("digest", digest)
          .bind("pipelineId", definition.pipelineId())
          .bind("name", AssetNameIndex.nameOf(input));
    }
  }
}
