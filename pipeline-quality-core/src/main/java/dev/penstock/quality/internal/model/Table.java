package dev.penstock.quality.internal.model;

import java.util.List;

/** One schema object of a contract. Its {@code physicalName} is its name if it has no other. */
public record Table(String name, String physicalName, List<Rule> rules) {
  public Table {
    rules = List.copyOf(rules);
  }

  boolean isNamed(String candidate) {
    return name.equalsIgnoreCase(candidate) || physicalName.equalsIgnoreCase(candidate);
  }
}
