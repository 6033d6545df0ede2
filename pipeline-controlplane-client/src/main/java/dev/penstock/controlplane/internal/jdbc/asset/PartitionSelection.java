package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.SqlStatement;

/** One partition of an asset, or all that it has. */
public record PartitionSelection(String asset, Optional<Partition> partition) {
  /** Sorts after the name of every partition. */
  public static final String AFTER_ALL = "~";

  private static final String SLOTS =
      """
      SELECT asset, partition_name FROM pipeline_slot
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last ORDER BY partition_name
      """;

  public static PartitionSelection all(String asset) {
    return new PartitionSelection(asset, Optional.empty());
  }

  public static PartitionSelection one(String asset, Partition partition) {
    return new PartitionSelection(asset, Optional.of(partition));
  }

  /**
   * Finds the asset.
   *
   * @param action for the message, such as "explain"
   * @throws PipelineException if it is unknown, or can have no such partition
   */
  public AssetRow require(StoreTx tx, String action) {
    Optional<AssetRow> row = AssetRepository.find(tx, NameRules.require("asset", asset));
    if (row.isEmpty()) {
      String hint = SpellingHint.hint(asset, AssetRepository.names(tx));
      throw refused(action, "this store has no such asset" + hint + ".");
    }
    if (partition.isPresent()) {
      AssetLayout layout = row.get().layout();
      if (layout.partitionKey().isEmpty()) {
        throw refused(action, "it has no partitions. Leave that out.");
      }
      if (!layout.partitionKey().get().equals(partition.get().key())
          || layout.timeline().interval(partition.get()).isEmpty()) {
        throw refused(
            action, "it is " + OwnershipRules.partitioning(layout) + ". Name the start of one.");
      }
    }
    return row.get();
  }

  /** Locks the asset, and then does as {@link #require}. */
  public AssetRow lock(StoreTx tx, String action) {
    tx.lock("asset", List.of(NameRules.require("asset", asset)));
    return require(tx, action);
  }

  /** The selected slots that are published, oldest first. */
  public List<AssetSlot> slots(StoreTx tx) {
    return bind(tx.query(SLOTS)).map((row, context) -> SlotRepository.read(row)).list();
  }

  /** Binds {@code :asset}, and the names of partitions {@code :first} and {@code :last}. */
  public <S extends SqlStatement<S>> S bind(S statement) {
    Optional<String> name = partition.map(Partition::toString);
    return statement
        .bind("asset", asset)
        .bind("first", name.orElse(""))
        .bind("last", name.orElse(AFTER_ALL));
  }

  public PipelineException refused(String action, String cause) {
    return PipelineException.invalid(
        "Cannot %s %s%s: %s"
            .formatted(action, asset, partition.map(one -> " " + one).orElse(""), cause));
  }
}
