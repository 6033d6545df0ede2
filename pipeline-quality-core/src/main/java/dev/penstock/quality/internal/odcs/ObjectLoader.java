package dev.penstock.quality.internal.odcs;

import static java.util.Comparator.comparingInt;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Loads one schema object. Its rules are complete once its relationships are resolved. */
final class ObjectLoader {
  private record KeyPart(int position, Column column) {}

  private record Place(Optional<Column> parent, Column.Step step, String name) {}

  private final YamlFields object;
  private final Warnings warnings;
  private final RuleList rules;
  private final String name;
  private final String physicalName;
  private final List<Described> described = new ArrayList<>();
  private final Set<Place> places = new HashSet<>();
  private final Map<Column, String> physicalTypes = new HashMap<>();
  private final Map<String, Described> byLabel = new HashMap<>();
  private final Set<Column> sensitive = new HashSet<>();
  private final List<KeyPart> key = new ArrayList<>();
  private final Relationships relationships = new Relationships(this);

  ObjectLoader(YamlFields object, Warnings warnings) {
    this.object = object;
    this.warnings = warnings;
    rules = new RuleList(warnings);
    name = object.requiredText("name");
    physicalName = object.text("physicalName").orElse(name);
  }

  void load() {
    if (object.text("logicalType").filter(type -> !type.equalsIgnoreCase("object")).isPresent()) {
      object.problem("logicalType", "the logicalType of a schema object must be object");
    }
    loadFields(object, Optional.empty());
    if (!key.isEmpty()) {
      List<Column> columns =
          key.stream().sorted(comparingInt(KeyPart::position)).map(KeyPart::column).toList();
      rules.imply("primary_key", Constraint.Counted.none(new Metric.Repeats(columns, true)));
    }
    relationships.note(object, Optional.empty());
    new QualityLoader(this, Optional.empty()).loadAll(object);
    DescriptiveKeys.OBJECT.refuseOthers(object);
  }

  Table finish(List<ObjectLoader> all) {
    relationships.resolve(all);
    List<Column> columns = described.stream().map(Described::column).toList();
    return new Table(
        name,
        physicalName,
        columns,
        Set.copyOf(sensitive),
        Map.copyOf(physicalTypes),
        rules.withDistinctIds());
  }

  RuleList rules() {
    return rules;
  }

  Warnings warnings() {
    return warnings;
  }

  /** The name first, then the physical name and the id. */
  List<String> names() {
    return Stream.concat(Stream.of(name, physicalName), object.text("id").stream())
        .distinct()
        .toList();
  }

  /** The property that goes by a name, a physical name or an id. */
  Optional<Described> find(String property) {
    return Optional.ofNullable(byLabel.get(property))
        .or(
            () ->
                described.stream()
                    .filter(
                        it ->
                            it.column().path().equals(property)
                                || it.stableId().equals(Optional.of(property)))
                    .findFirst());
  }

  /** The property at the end of a path of names or ids, which passes through arrays. */
  Optional<Described> find(List<String> path) {
    Optional<Described> found = find(path.get(0));
    for (String step : path.subList(1, path.size())) {
      found =
          found.flatMap(
              outer ->
                  described.stream()
                      .filter(it -> it.isFieldOf(outer) && it.goesBy(step))
                      .findFirst());
    }
    return found;
  }

  /** As {@link #find}; a column that the contract does not describe is compared by its spelling. */
  Column column(String property) {
    return find(property)
        .map(Described::column)
        .orElseGet(() -> Column.of(property, LogicalType.ANY));
  }

  private void loadFields(YamlFields owner, Optional<Described> parent) {
    owner.mappings("properties").forEach(fields -> load(fields, parent, Column.Step.FIELD));
  }

  private void load(YamlFields fields, Optional<Described> parent, Column.Step step) {
    boolean named = step == Column.Step.FIELD;
    String own = named ? fields.requiredText("name") : fields.text("name").orElse("");
    String columnName = fields.text("physicalName").orElse(own);
    TypeLoader type = new TypeLoader(fields, warnings);
    Column column =
        new Column(
            parent.map(Described::column),
            step,
            named ? columnName : "",
            type.type(),
            type.spelling());
    Described property =
        new Described(
            Column.path(parent.map(Described::label), step, own), fields.text("id"), column);
    described.add(property);
    fields.text("physicalType").ifPresent(word -> physicalTypes.put(column, word));
    if (!places.add(new Place(column.parent(), step, column.name())) && !columnName.isEmpty()) {
      fields.problem("name", "the column '" + column.path() + "' is described twice");
    }
    byLabel.putIfAbsent(property.label(), property);
    if (column.parent().filter(sensitive::contains).isPresent()
        || fields
            .text("classification")
            .filter(word -> !word.matches("(?i)public|internal"))
            .isPresent()) {
      sensitive.add(column);
    }
    if (parent.isEmpty()) {
      rules.imply(property.id("present"), new Constraint.Present(new Metric.Presence(column)));
    }
    type.addRules(property, rules);
    loadDemands(fields, property);
    loadNested(fields, property);
    relationships.note(fields, Optional.of(property));
    new QualityLoader(this, Optional.of(property)).loadAll(fields);
    DescriptiveKeys.PROPERTY.refuseOthers(fields);
  }

  private void loadDemands(YamlFields fields, Described property) {
    Column column = property.column();
    boolean primary = fields.bool("primaryKey").orElse(false);
    if (fields.bool("required").orElse(false) || (primary && !column.isSingle())) {
      rules.imply(property, "required", new Demand.NotNull());
    }
    if (fields.bool("unique").orElse(false)) {
      rules.imply(
          property.id("unique"),
          Constraint.Counted.none(new Metric.Repeats(List.of(column), false)));
    }
    int position = fields.integer("primaryKeyPosition", -1, Integer.MAX_VALUE).orElse(-1);
    if (primary && column.isSingle()) {
      key.add(new KeyPart(position < 0 ? Integer.MAX_VALUE : position, column));
    } else if (primary) {
      warnings.add(
          fields.line("primaryKey"),
          "a row may have many of "
              + column.path()
              + ", so it is required, but is no part of the row's key");
    } else if (position > 0) {
      warnings.add(
          fields.line("primaryKeyPosition"),
          column.path() + " is no part of the primary key without 'primaryKey: true'");
    }
    Set<String> allowed = ValueLists.enumeration(fields, column, warnings);
    if (!allowed.isEmpty()) {
      rules.imply(property, "enum", new Demand.Listed(allowed, true));
    }
  }

  private void loadNested(YamlFields fields, Described property) {
    LogicalType type = property.column().type();
    Optional<Described> parent = Optional.of(property);
    if (type == LogicalType.OBJECT) {
      loadFields(fields, parent);
      YamlFields map = fields.mapping("map");
      loadUnnamed(map, "key", parent, Column.Step.KEYS);
      loadUnnamed(map, "value", parent, Column.Step.VALUES);
      map.refuseUnknownKeys();
    } else if (fields.has("map") || !fields.mappings("properties").isEmpty()) {
      fields.problem(
          fields.has("map") ? "map" : "properties",
          "only an object or a map has properties; those of an array's items go under 'items'");
    }
    if (type == LogicalType.ARRAY) {
      loadUnnamed(fields, "items", parent, Column.Step.ITEMS);
    } else if (fields.has("items")) {
      fields.problem("items", "'items' needs 'logicalType: array'");
    }
  }

  private void loadUnnamed(
      YamlFields owner, String part, Optional<Described> parent, Column.Step step) {
    if (owner.has(part)) {
      load(owner.mapping(part), parent, step);
    }
  }
}
