package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredPolicy;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Reads and writes the versions of the policy, and looks up the facts that a review asks for. */
public record PolicyRepository(StoreTx tx) implements PolicyFacts {
  /** Starts a review under the policy that is in force. */
  public static PolicyReview review(StoreTx tx) {
    return review(
        tx,
        tx.query(
                "SELECT version AS current_version, body AS current_body FROM pipeline_policy ORDER BY version DESC LIMIT 1")
            .map((row, context) -> CurrentPolicy.read(row))
            .findOne()
            .orElse(CurrentPolicy.DEFAULT));
  }

  public static PolicyReview review(StoreTx tx, CurrentPolicy policy) {
    return new PolicyReview(policy, new PolicyRepository(tx));
  }

  /** Loads the earlier definitions, for a caller that has already read the rows which name them. */
  public static EarlierDefinitions earlier(
      StoreTx tx, Optional<String> deployedDigest, Map<String, AssetRow> assets) {
    Function<String, PipelineSpec> load = digest -> DefinitionRepository.get(tx, digest);
    Map<String, PipelineSpec> published = new HashMap<>();
    assets.forEach(
        (name, row) -> row.definitionDigest().map(load).ifPresent(it -> published.put(name, it)));
    return new EarlierDefinitions(deployedDigest.map(load), published);
  }

  /** Returns the applied versions, newest first. */
  static List<StoredPolicy> history(StoreTx tx, int limit) {
    return tx.query(
            "SELECT version, source AS yaml, reason, applied_by, applied_at FROM pipeline_policy ORDER BY version DESC LIMIT :limit")
        .bind("limit", limit)
        .map(ConstructorMapper.of(StoredPolicy.class))
        .list();
  }

  static void insert(StoreTx tx, StoredPolicy policy, PolicyDocument rules) {
    tx.update(
            """
            INSERT INTO pipeline_policy (version, source, body, reason, applied_by, applied_at)
            VALUES (:version, :yaml, :body, :reason, :appliedBy, :appliedAt)
            """)
        .bindMethods(policy)
        .bind("body", JsonCodec.write(rules))
        .execute();
  }

  @Override
  public Instant now() {
    return EpochMicros.toInstant(tx.now());
  }

  @Override
  public Optional<String> grant(String scope) {
    return tx.query("SELECT approval_id FROM pipeline_grant WHERE scope = :scope")
        .bind("scope", scope)
        .mapTo(String.class)
        .findOne();
  }

  @Override
  public boolean isPublished(AssetSlot slot) {
    return SlotRepository.find(tx, slot).isPresent();
  }

  @Override
  public EarlierDefinitions earlier(PipelineSpec spec) {
    Optional<String> deployed = DeploymentRepository.lastDigest(tx, spec.pipelineId());
    return earlier(tx, deployed, AssetRepository.findAll(tx, EarlierDefinitions.assetsOf(spec)));
  }

  @Override
  public Optional<AssetRow> asset(String name) {
    return AssetRepository.find(tx, name);
  }

  @Override
  public List<String> consumers(String asset) {
    return tx.query("SELECT consumer FROM pipeline_consumer WHERE asset = :asset")
        .bind("asset", asset)
        .mapTo(String.class)
        .list();
  }
}
