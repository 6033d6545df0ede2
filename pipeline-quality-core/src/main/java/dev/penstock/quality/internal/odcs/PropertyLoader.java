package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.runtime.internal.yaml.Fields;
import dev.penstock.runtime.internal.yaml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns the properties of a schema object into rules. */
final class PropertyLoader {
  private record KeyPart(int position, Column column) {}

  private final RuleList rules;
  private final Warnings warnings;
  private final List<KeyPart> key = new ArrayList<>();
  private final Set<String> columnNames = new HashSet<>();

  PropertyLoader(RuleList rules, Warnings warnings) {
    this.rules = rules;
    this.warnings = warnings;
  }

  /** Adds the rules of every property, and returns the columns of the primary key in order. */
  List<Column> loadAll(Fields owner) {
    owner.mappings("properties").forEach(fields -> load(fields, fields.requiredText("name")));
    return key.stream()
        .sorted(Comparator.comparingInt(KeyPart::position))
        .map(KeyPart::column)
        .toList();
  }

  private void load(Fields fields, String name) {
    String columnName = fields.text("physicalName").orElse(name);
    if (!columnName.isEmpty() && !columnNames.add(columnName)) {
      fields.problem("name", "the column '" + columnName + "' is described twice");
    }
    TypeLoader type = new TypeLoader(fields);
    Column column = new Column(columnName, type.comparedAs());
    Property property = new Property(name, column);
    rules.imply(property.id("present"), new Constraint.Present(column));
    type.addRules(property, rules);
    if (fields.bool("required").orElse(false)) {
      rules.imply(property.id("required"), new Constraint.Required(column));
    }
    if (fields.bool("unique").orElse(false)) {
      rules.imply(property.id("unique"), new Constraint.Unique(column));
    }
    loadKeyPart(fields, column);
    for (String list : List.of("enum", "relationships")) {
      if (fields.node(list).filter(value -> !isEmptyList(value)).isPresent()) {
        rules.unsupported(fields.line(list), property.id(list), "the " + list + " of " + name);
      }
    }
    loadNested(fields, property);
    new QualityLoader(rules, warnings, property).loadAll(fields);
    DescriptiveKeys.PROPERTY.refuseOthers(fields);
  }

  private void loadKeyPart(Fields fields, Column column) {
    int position = fields.integer("primaryKeyPosition", -1, Integer.MAX_VALUE).orElse(-1);
    if (fields.bool("primaryKey").orElse(false)) {
      key.add(new KeyPart(position < 0 ? Integer.MAX_VALUE : position, column));
    } else if (position > 0) {
      warnings.add(
          fields.line("primaryKeyPosition"),
          column.name() + " is no part of the primary key without 'primaryKey: true'");
    }
  }

  private void loadNested(Fields fields, Property property) {
    for (String part : List.of("properties", "items", "map")) {
      if (fields.node(part).filter(value -> !isEmptyList(value)).isPresent()) {
        rules.unsupported(
            fields.line(part), property.id(part), "the nested " + part + " of " + property.name());
      }
    }
    // Nested properties are read for their mistakes alone; one rule above stands for all of theirs.
    forMistakesOnly().loadAll(fields);
    loadUnnamed(fields, "items");
    Fields map = fields.mapping("map");
    loadUnnamed(map, "key");
    loadUnnamed(map, "value");
    map.refuseUnknownKeys();
  }

  private static void loadUnnamed(Fields owner, String part) {
    if (owner.has(part)) {
      Fields fields = owner.mapping(part);
      forMistakesOnly().load(fields, fields.text("name").orElse(part));
    }
  }

  private static PropertyLoader forMistakesOnly() {
    Warnings unread = new Warnings("");
    return new PropertyLoader(new RuleList(unread), unread);
  }

  private static boolean isEmptyList(Node value) {
    return value instanceof Node.Sequence list && list.items().isEmpty();
  }
}
