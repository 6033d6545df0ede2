package dev.penstock.controlplane.internal.jdbc.catalog;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import java.util.Comparator;
import java.util.List;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;

/** What people declare about an asset. A declaration that is in force already changes nothing. */
public final class AssetStewardship {
  private static final String MARK =
      """
      UPDATE pipeline_version SET invalid_at = :at, invalid_by = :by, invalid_reason = :reason
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
        AND (invalid_at IS NULL) = :invalid AND EXISTS (
          SELECT 1 FROM pipeline_slot s
          WHERE s.asset = pipeline_version.asset AND s.version = pipeline_version.version
            AND s.partition_name = pipeline_version.partition_name)
      RETURNING asset, partition_name
      """;
  private static final String DEPRECATE =
      """
      UPDATE pipeline_asset
      SET deprecated_at = :at, deprecated_by = :by, deprecation_reason = :reason
      WHERE asset = :asset AND (deprecated_at IS NULL) = :deprecated
      """;
  private static final String REGISTER =
      """
      INSERT INTO pipeline_consumer (asset, consumer, contact, registered_by, registered_at)
      VALUES (:asset, :name, :contact, :by, :now)
      ON CONFLICT (asset, consumer) DO UPDATE SET contact = :contact
      WHERE pipeline_consumer.contact <> :contact
      """;

  private final StoreTx tx;
  private final PartitionSelection selection;
  private final String action;
  private final AssetRow asset;

  /** Locks the asset. The action is for messages. */
  public AssetStewardship(StoreTx tx, PartitionSelection selection, String action) {
    this.tx = tx;
    this.selection = selection;
    this.action = action;
    tx.lock("asset", List.of(NameRules.require("asset", selection.asset())));
    asset = selection.require(tx, action);
  }

  /** By name. */
  public static List<StoredConsumer> registered(StoreTx tx, String asset) {
    return tx
        .query("SELECT consumer, contact FROM pipeline_consumer WHERE asset = :asset")
        .bind("asset", asset)
        .map(
            (row, context) ->
                new StoredConsumer(
                    row.getString("consumer"),
                    AssetConsumer.Kind.REGISTERED,
                    row.getString("contact")))
        .list()
        .stream()
        .sorted(Comparator.comparing(StoredConsumer::name))
        .toList();
  }

  /** Returns the slots that were selected. */
  public List<AssetSlot> markInvalid(boolean invalid, String reason) {
    List<AssetSlot> slots = selection.slots(tx);
    if (slots.isEmpty()) {
      throw selection.refused(action, "nothing is published there.");
    }
    List<AssetSlot> changed =
        notice(selection.bind(tx.query(MARK)), invalid, reason)
            .bind("invalid", invalid)
            .map((row, context) -> SlotRepository.read(row))
            .list()
            .stream()
            .sorted()
            .toList();
    if (invalid && !changed.isEmpty()) {
      InvalidInputs.markDownstream(tx, selection);
    }
    if (!changed.isEmpty()) {
      AuditTrail.change(
          tx,
          invalid ? "asset.invalidated" : "asset.revalidated",
          asset.name(),
          AssetSlot.range(changed) + ": " + reason);
    }
    return slots;
  }

  public boolean markDeprecated(boolean deprecated, String reason) {
    return audited(
        notice(tx.update(DEPRECATE), deprecated, reason).bind("deprecated", deprecated),
        deprecated ? "asset.deprecated" : "asset.reinstated",
        reason);
  }

  public boolean addConsumer(String name, String contact) {
    NameRules.require("consumer", name);
    NameRules.requireText("contact", contact);
    if (asset.deprecatedAt().isPresent()
        && registered(tx, asset.name()).stream().noneMatch(known -> known.name().equals(name))) {
      throw selection.refused(
          action,
          "it is deprecated, and takes no new ones. See 'pipeline assets show "
              + asset.name()
              + "'.");
    }
    return audited(
        tx.update(REGISTER)
            .bind("name", name)
            .bind("contact", contact)
            .bind("by", tx.actor())
            .bind("now", tx.now()),
        "asset.consumer_added",
        name + ", reached at " + contact);
  }

  public boolean removeConsumer(String name) {
    return audited(
        tx.update("DELETE FROM pipeline_consumer WHERE asset = :asset AND consumer = :name")
            .bind("name", NameRules.require("consumer", name)),
        "asset.consumer_removed",
        name);
  }

  private boolean audited(Update update, String entry, String detail) {
    boolean changed = update.bind("asset", asset.name()).execute() == 1;
    if (changed) {
      AuditTrail.change(tx, entry, asset.name(), detail);
    }
    return changed;
  }

  /** Binds a notice, or nulls to take one back. */
  private <S extends SqlStatement<S>> S notice(S statement, boolean given, String reason) {
    NameRules.requireText("reason", reason);
    return statement
        .bind("at", given ? Long.valueOf(tx.now()) : null)
        .bind("by", given ? tx.actor() : null)
        .bind("reason", given ? reason : null);
  }
}
