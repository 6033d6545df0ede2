package dev.penstock.quality.internal.model;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import java.util.List;
import java.util.Optional;

/**
 * The schema objects of a contract that has been loaded and validated.
 *
 * @param tables at least one
 * @param warnings what its author should know, in line order
 */
public record LoadedContract(List<ContractTable> tables, List<String> warnings) {
  /**
   * The table that describes an asset: the only table, or else the only one named like the asset
   * ({@code gold.orders}) or like its last part ({@code orders}), in any letter case.
   */
  public Optional<ContractTable> tableFor(String asset) {
    return tables.size() == 1
        ? Optional.of(tables.get(0))
        : named(asset).or(() -> named(asset.substring(asset.lastIndexOf('.') + 1)));
  }

  /**
   * As {@link #tableFor}, without the custom rules of engines that check them {@code elsewhere}.
   */
  public ContractTable rulesFor(String asset, String file, List<String> elsewhere) {
    Optional<ContractTable> table = tableFor(asset);
    if (table.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot check %s: %s has the schema objects %s. Name exactly one of them like the asset."
              .formatted(asset, file, names()));
    }
    return table
        .get()
        .keeping(
            rule ->
                !(rule.constraint() instanceof RuleCondition.OtherEngine other
                    && elsewhere.stream().anyMatch(other.engine()::equalsIgnoreCase)));
  }

  public Optional<ContractTable> named(String name) {
    List<ContractTable> found = tables.stream().filter(table -> table.isNamed(name)).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** The tables' names, for a message. */
  public String names() {
    return tables.stream().map(ContractTable::name).collect(joining(", "));
  }
}
