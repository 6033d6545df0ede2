package dev.penstock.quality.internal.odcs;

import static java.util.Comparator.comparingInt;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataColumn.PathStep;
import dev.penstock.quality.internal.model.DataMetric.ColumnPresence;
import dev.penstock.quality.internal.model.DataMetric.RepeatedKeys;
import dev.penstock.quality.internal.model.RuleCondition.CountLimit;
import dev.penstock.quality.internal.model.RuleCondition.HasColumn;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Loads one schema object. Its rules are complete once its relationships are resolved. */
final class ObjectLoader {
  private record KeyPart(int position, DataColumn column) {}

  private record ColumnKey(Optional<DataColumn> parent, PathStep step, String name) {}

  private final YamlFields object;
  private final LoadWarnings warnings;
  private final RuleList rules;
  private final String name;
  private final String physicalName;
  private final List<LoadedProperty> described = new ArrayList<>();
  private final Set<ColumnKey> places = new HashSet<>();
  private final Map<DataColumn, String> physicalTypes = new HashMap<>();
  private final Map<String, LoadedProperty> byLabel = new HashMap<>();
  private final Set<DataColumn> sensitive = new HashSet<>();
  private final List<KeyPart> key = new ArrayList<>();
  private final RelationshipLoader relationships = new RelationshipLoader(this);

  ObjectLoader(YamlFields object, LoadWarnings warnings) {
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
      List<DataColumn> columns =
          key.stream().sorted(comparingInt(KeyPart::position)).map(KeyPart::column).toList();
      rules.addImplied("primary_key", CountLimit.none(new RepeatedKeys(columns, true)));
    }
    relationships.note(object, Optional.empty());
    new QualityLoader(this, Optional.empty()).loadAll(object);
    DescriptiveKeys.OBJECT.refuseOthers(object);
  }

  ContractTable finish(List<ObjectLoader> all) {
    relationships.resolve(all);
    List<DataColumn> columns = described.stream().map(LoadedProperty::column).toList();
    List<TableRule> distinct = rules.withDistinctIds();
    return new ContractTable(
        name, physicalName, columns, Set.copyOf(sensitive), Map.copyOf(physicalTypes), distinct);
  }

  RuleList rules() {
    return rules;
  }

  LoadWarnings warnings() {
    return warnings;
  }

  /** The object's name, and then its physical name and its id. */
  List<String> names() {
    return Stream.concat(Stream.of(name, physicalName), object.text("id").stream())
        .distinct()
        .toList();
  }

  /** The property that goes by a name, a physical name or an id. */
  Optional<LoadedProperty> find(String property) {
    Predicate<LoadedProperty> named =
        it -> it.column().path().equals(property) || it.stableId().equals(Optional.of(property));
    return Optional.ofNullable(byLabel.get(property))
        .or(() -> described.stream().filter(named).findFirst());
  }

  /** The property at the end of a path of names or ids, which passes through arrays. */
  Optional<LoadedProperty> find(List<String> path) {
    Optional<LoadedProperty> found = find(path.get(0));
    for (String step : path.subList(1, path.size())) {
      Stream<LoadedProperty> named = described.stream().filter(it -> it.goesBy(step));
      found = found.flatMap(outer -> named.filter(it -> it.isFieldOf(outer)).findFirst());
    }
    return found;
  }

  /** The property's column. One that the contract does not describe has no type. */
  DataColumn column(String property) {
    return find(property)
        .map(LoadedProperty::column)
        .orElseGet(() -> DataColumn.of(property, LogicalType.ANY));
  }

  private void loadFields(YamlFields owner, Optional<LoadedProperty> parent) {
    owner.mappings("properties").forEach(fields -> load(fields, parent, PathStep.FIELD));
  }

  private void load(YamlFields fields, Optional<LoadedProperty> parent, PathStep step) {
    boolean named = step == PathStep.FIELD;
    String own = named ? fields.requiredText("name") : fields.text("name").orElse("");
    String columnName = fields.text("physicalName").orElse(own);
    TypeLoader type = new TypeLoader(fields, warnings);
    Optional<DataColumn> holder = parent.map(LoadedProperty::column);
    DataColumn column =
        new DataColumn(holder, step, named ? columnName : "", type.type(), type.spelling());
    LoadedProperty property =
        new LoadedProperty(
            DataColumn.path(parent.map(LoadedProperty::label), step, own),
            fields.text("id"),
            column);
    described.add(property);
    fields.text("physicalType").ifPresent(word -> physicalTypes.put(column, word));
    if (!places.add(new ColumnKey(column.parent(), step, column.name())) && !columnName.isEmpty()) {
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
      rules.addImplied(property.id("present"), new HasColumn(new ColumnPresence(column)));
    }
    type.addRules(property, rules);
    loadDemands(fields, property);
    loadNested(fields, property);
    relationships.note(fields, Optional.of(property));
    new QualityLoader(this, Optional.of(property)).loadAll(fields);
    DescriptiveKeys.PROPERTY.refuseOthers(fields);
  }

  private void loadDemands(YamlFields fields, LoadedProperty property) {
    DataColumn column = property.column();
    boolean primary = fields.bool("primaryKey").orElse(false);
    if (fields.bool("required").orElse(false) || (primary && !column.isSingle())) {
      rules.addImplied(property, "required", new ValueRule.NotNull());
    }
    if (fields.bool("unique").orElse(false)) {
      rules.addImplied(
          property.id("unique"), CountLimit.none(new RepeatedKeys(List.of(column), false)));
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
      rules.addImplied(property, "enum", new ValueRule.InList(allowed, true));
    }
  }

  private void loadNested(YamlFields fields, LoadedProperty property) {
    LogicalType type = property.column().type();
    Optional<LoadedProperty> parent = Optional.of(property);
    if (type == LogicalType.OBJECT) {
      loadFields(fields, parent);
      YamlFields map = fields.mapping("map");
      loadUnnamed(map, "key", parent, PathStep.KEYS);
      loadUnnamed(map, "value", parent, PathStep.VALUES);
      map.refuseUnknownKeys();
    } else if (fields.has("map") || !fields.mappings("properties").isEmpty()) {
      fields.problem(
          fields.has("map") ? "map" : "properties",
          "only an object or a map has properties; those of an array's items go under 'items'");
    }
    if (type == LogicalType.ARRAY) {
      loadUnnamed(fields, "items", parent, PathStep.ITEMS);
    } else if (fields.has("items")) {
      fields.problem("items", "'items' needs 'logicalType: array'");
    }
  }

  private void loadUnnamed(
      YamlFields owner, String part, Optional<LoadedProperty> parent, PathStep step) {
    if (owner.has(part)) {
      load(owner.mapping(part), parent, step);
    }
  }
}
