package dev.penstock.quality.internal.model;

import java.util.Optional;

/**
 * A place in a row that rules refer to: a column, or something nested in one.
 *
 * @param name its name in the data, taken literally; empty unless the step is {@code FIELD}
 */
public record Column(
    Optional<Column> parent, Step step, String name, LogicalType type, Spelling spelling) {
  /** How to get here from the parent. */
  public enum Step {
    FIELD,
    ITEMS,
    KEYS,
    VALUES
  }

  /** A column at the top of the row, with dates and times in ISO 8601. */
  public static Column of(String name, LogicalType type) {
    return new Column(Optional.empty(), Step.FIELD, name, type, Spelling.ISO);
  }

  public Column root() {
    return parent.map(Column::root).orElse(this);
  }

  /** Whether a row has at most one value here. */
  public boolean isSingle() {
    return step == Step.FIELD && parent.map(Column::isSingle).orElse(true);
  }

  /** Such as {@code lines[].sku}. */
  public String path() {
    return path(parent.map(Column::path), step, name);
  }

  public static String path(Optional<String> parent, Step step, String name) {
    return parent.orElse("")
        + switch (step) {
          case FIELD -> (parent.isPresent() ? "." : "") + name;
          case ITEMS -> "[]";
          case KEYS -> "{key}";
          case VALUES -> "{value}";
        };
  }
}
