package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataColumn;
import java.util.Optional;

/**
 * A column, with the names that the contract's author gave its property.
 *
 * @param label its path by the contract's names, from which the ids of its rules are derived
 * @param stableId the property's own {@code id}, by which a relationship may refer to it
 */
record LoadedProperty(String label, Optional<String> stableId, DataColumn column) {
  /** The id of the rule that an ODCS word gives, such as {@code temp_null_values}. */
  String id(String word) {
    return label + "_" + RuleList.snakeCase(word);
  }

  boolean goesBy(String name) {
    return column.name().equals(name)
        || label.endsWith("." + name)
        || stableId.equals(Optional.of(name));
  }

  /** Whether this is a property of an object, or of the objects in an array. */
  boolean isFieldOf(LoadedProperty outer) {
    Optional<DataColumn> holder = column.parent();
    while (holder.isPresent() && holder.get().step() == DataColumn.PathStep.ITEMS) {
      holder = holder.get().parent();
    }
    return column.step() == DataColumn.PathStep.FIELD && holder.equals(Optional.of(outer.column()));
  }
}
