package dev.penstock.controlplane.internal.jdbc.catalog;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import java.util.List;
import java.util.Optional;

/**
 * Applies what people declare about an asset. Each method locks the asset and returns whether
 * anything has changed. A declaration that is in force already is not audited again.
 */
public record AssetStewardship(StoreTx tx, String asset) {
  public boolean transfer(String pipelineId, String reason) {
    tx.lock("asset", List.of(asset));
    Optional<AssetRow> before = AssetRepository.find(tx, NameRules.require("asset", asset));
    if (before.isEmpty()) {
      throw PartitionSelection.all(asset).refused("transfer", "this store has no such asset.");
    }
    Optional<String> producer = before.get().producer();
    boolean changed = !producer.equals(Optional.of(pipelineId));
    if (changed) {
      CatalogRepository.setProducer(tx, asset, pipelineId);
    }
    String detail = "from " + producer.orElse("outside") + " to " + pipelineId + ": " + reason;
    return audited(changed, "asset.transferred", detail);
  }

  public boolean markDeprecated(boolean deprecated, String reason) {
    PartitionSelection.all(asset).lock(tx, deprecated ? "deprecate" : "reinstate");
    NameRules.requireText("reason", reason);
    boolean changed =
        CatalogRepository.deprecate(tx, asset, Optional.of(reason).filter(unused -> deprecated));
    return audited(changed, deprecated ? "asset.deprecated" : "asset.reinstated", reason);
  }

  public boolean addConsumer(String name, String contact) {
    AssetRow row = PartitionSelection.all(asset).lock(tx, "add a consumer to");
    NameRules.require("consumer", name);
    NameRules.requireText("contact", contact);
    if (row.deprecatedAt().isPresent()
        && CatalogRepository.consumers(tx, asset).stream()
            .noneMatch(it -> it.name().equals(name))) {
      throw PipelineException.invalid(
          "Cannot add a consumer to %s: it is deprecated, and takes no new ones. See 'pipeline assets show %s'."
              .formatted(asset, asset));
    }
    boolean changed = CatalogRepository.addConsumer(tx, asset, name, contact);
    return audited(changed, "asset.consumer_added", name + ", reached at " + contact);
  }

  public boolean removeConsumer(String name) {
    PartitionSelection.all(asset).lock(tx, "remove a consumer from");
    NameRules.require("consumer", name);
    return audited(
        CatalogRepository.removeConsumer(tx, asset, name), "asset.consumer_removed", name);
  }

  private boolean audited(boolean changed, String action, String detail) {
    if (changed) {
      AuditTrail.change(tx, action, asset, detail);
    }
    return changed;
  }
}
