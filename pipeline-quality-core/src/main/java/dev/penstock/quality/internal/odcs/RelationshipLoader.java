package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataColumn.PathStep;
import dev.penstock.quality.internal.model.DataMetric.OrphanKeys;
import dev.penstock.quality.internal.model.RuleCondition.CountLimit;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads the foreign keys of one schema object, which may point at objects later in the file. */
final class RelationshipLoader {
  private static final Pattern QUALIFIED =
      Pattern.compile("(.*#)?/?schema/([^/]+)/properties/(.+)");

  private record PendingKey(YamlFields fields, Optional<LoadedProperty> property) {}

  /** A column of an object, which is {@code described} if this contract has it. */
  private record KeyTarget(String object, Optional<ObjectLoader> described, DataColumn column) {}

  private final ObjectLoader owner;
  private final List<PendingKey> noted = new ArrayList<>();

  RelationshipLoader(ObjectLoader owner) {
    this.owner = owner;
  }

  void note(YamlFields holder, Optional<LoadedProperty> property) {
    holder.mappings("relationships").forEach(fields -> noted.add(new PendingKey(fields, property)));
  }

  void resolve(List<ObjectLoader> all) {
    for (PendingKey each : noted) {
      YamlFields fields = each.fields();
      fields.choice("type", List.of("foreignKey"));
      List<KeyTarget> to = references(fields, "to", all);
      if (each.property().isPresent()) {
        LoadedProperty property = each.property().get();
        for (KeyTarget target : to) {
          add(fields, property.id("relationship"), List.of(property.column()), List.of(target));
        }
      } else {
        List<KeyTarget> from = references(fields, "from", List.of(owner));
        if (from.stream().anyMatch(reference -> reference.described().isEmpty())) {
          fields.problem("from", "'from' must name properties of " + owner.names().get(0));
        } else if (!from.isEmpty() && !to.isEmpty()) {
          add(fields, "relationship", from.stream().map(KeyTarget::column).toList(), to);
        }
      }
      DescriptiveKeys.RELATIONSHIP.refuseOthers(fields);
    }
  }

  private void add(YamlFields fields, String id, List<DataColumn> from, List<KeyTarget> to) {
    KeyTarget first = to.get(0);
    if (from.size() != to.size()
        || to.stream().anyMatch(it -> !it.object().equals(first.object()))) {
      fields.problem("to", "'to' must name as many properties as 'from' does, all of one object");
      return;
    }
    List<DataColumn> targets =
        IntStream.range(0, to.size()).mapToObj(i -> target(to.get(i), from.get(i))).toList();
    if (from.size() > 1
        && !Stream.concat(from.stream(), targets.stream()).allMatch(DataColumn::isSingle)) {
      fields.problem("to", "a key of several properties cannot have one that is inside an array");
    }
    List<String> names = first.described().map(ObjectLoader::names).orElse(List.of(first.object()));
    boolean own = first.described().equals(Optional.of(owner));
    owner.rules().addImplied(id, CountLimit.none(new OrphanKeys(from, names, targets, own)));
  }

  /** Both sides are read as one type, so that the text 007 finds the integer 7. */
  private static DataColumn target(KeyTarget reference, DataColumn from) {
    DataColumn own = reference.column();
    return own.type() == from.type()
        ? own
        : new DataColumn(own.parent(), own.step(), own.name(), from.type(), own.spelling());
  }

  private static List<KeyTarget> references(
      YamlFields fields, String key, List<ObjectLoader> objects) {
    List<String> texts =
        fields.node(key).filter(YamlSequence.class::isInstance).isPresent()
            ? fields.texts(key)
            : fields.text(key).stream().toList();
    List<KeyTarget> references =
        texts.stream().flatMap(text -> reference(text, objects).stream()).toList();
    if (references.isEmpty() || references.size() < texts.size()) {
      String forms = "object.property, or as schema/object/properties/property";
      fields.problem(key, "'" + key + "' must name properties as " + forms);
      return List.of();
    }
    return references;
  }

  private static Optional<KeyTarget> reference(String text, List<ObjectLoader> objects) {
    Matcher parts = QUALIFIED.matcher(text);
    if (parts.matches()) {
      Optional<ObjectLoader> described =
          objects.stream()
              .filter(object -> parts.group(1) == null && object.names().contains(parts.group(2)))
              .findFirst();
      List<String> path = List.of(parts.group(3).split("/properties/", -1));
      Optional<DataColumn> known =
          described.flatMap(it -> it.find(path)).map(LoadedProperty::column);
      return Optional.of(new KeyTarget(parts.group(2), described, known.orElse(undescribed(path))));
    }
    for (ObjectLoader object : objects) {
      for (String name : object.names()) {
        if (text.startsWith(name + ".")) {
          DataColumn column = object.column(text.substring(name.length() + 1));
          return Optional.of(new KeyTarget(object.names().get(0), Optional.of(object), column));
        }
      }
    }
    int dot = text.lastIndexOf('.');
    return dot < 1 || dot == text.length() - 1
        ? Optional.empty()
        : Optional.of(
            new KeyTarget(
                text.substring(text.indexOf('#') < dot ? text.indexOf('#') + 1 : 0, dot),
                Optional.empty(),
                DataColumn.of(text.substring(dot + 1), LogicalType.ANY)));
  }

  private static DataColumn undescribed(List<String> path) {
    Optional<DataColumn> column = Optional.empty();
    for (int i = 0; i < path.size(); i++) {
      LogicalType type = i == path.size() - 1 ? LogicalType.ANY : LogicalType.OBJECT;
      column =
          Optional.of(new DataColumn(column, PathStep.FIELD, path.get(i), type, TimeSpelling.ISO));
    }
    return column.orElseThrow();
  }
}
