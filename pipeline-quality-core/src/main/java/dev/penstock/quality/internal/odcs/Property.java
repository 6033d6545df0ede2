package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Column;

/** A column with its name in the contract, from which the ids of its rules are derived. */
record Property(String name, Column column) {
  /** The id of the rule that an ODCS word gives, such as {@code temp_null_values}. */
  String id(String word) {
    return name + "_" + RuleList.snakeCase(word);
  }
}
