package dev.penstock.quality.internal.model;

import java.util.List;
import java.util.Optional;

/** A contract's tables, of which there is at least one. */
public record DataContract(List<Table> tables) {
  public DataContract {
    tables = List.copyOf(tables);
  }

  /**
   * The table that describes an asset: the only table, or else the only one named like the asset
   * ({@code gold.orders}) or like its last part ({@code orders}), in any letter case.
   */
  public Optional<Table> tableFor(String asset) {
    List<Table> found = tables.size() == 1 ? tables : named(asset);
    if (found.isEmpty()) {
      found = named(asset.substring(asset.lastIndexOf('.') + 1));
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  private List<Table> named(String name) {
    return tables.stream().filter(table -> table.isNamed(name)).toList();
  }
}
