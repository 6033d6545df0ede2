package dev.penstock.quality.internal.model;

import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.TimeSpelling;
import java.util.Optional;

/**
 * A place in a row that rules refer to: a column, or something nested in one.
 *
 * @param name its name in the data, taken literally; empty unless the step is {@code FIELD}
 */
public record DataColumn(
    Optional<DataColumn> parent,
    PathStep step,
    String name,
    LogicalType type,
    TimeSpelling spelling) {
  /** How a column is reached from its parent. */
  public enum PathStep {
    FIELD,
    ITEMS,
    KEYS,
    VALUES
  }

  /** A column at the top of the row, with dates and times in ISO 8601. */
  public static DataColumn of(String name, LogicalType type) {
    return new DataColumn(Optional.empty(), PathStep.FIELD, name, type, TimeSpelling.ISO);
  }

  public DataColumn root() {
    return parent.map(DataColumn::root).orElse(this);
  }

  /** Whether a row has at most one value here. */
  public boolean isSingle() {
    return step == PathStep.FIELD && parent.map(DataColumn::isSingle).orElse(true);
  }

  /** Such as {@code lines[].sku}. */
  public String path() {
    return path(parent.map(DataColumn::path), step, name);
  }

  public static String path(Optional<String> parent, PathStep step, String name) {
    return parent.orElse("")
        + switch (step) {
          case FIELD -> (parent.isPresent() ? "." : "") + name;
          case ITEMS -> "[]";
          case KEYS -> "{key}";
          case VALUES -> "{value}";
        };
  }
}
