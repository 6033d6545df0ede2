package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.DataContract;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.runtime.internal.yaml.Fields;
import dev.penstock.runtime.internal.yaml.Node;
import dev.penstock.runtime.internal.yaml.Problems;
import dev.penstock.runtime.internal.yaml.Yaml;
import dev.penstock.runtime.spi.Contract;
import java.util.List;
import java.util.regex.Pattern;

/** Loads a contract written in ODCS v3.0 to v3.2. */
public final class OdcsLoader {
  private static final Pattern API_VERSION = Pattern.compile("v?3\\.[0-2](\\.\\d+)?");

  /** A contract, and what its author should know about it, in line order. */
  public record Loaded(DataContract contract, List<String> warnings) {}

  private OdcsLoader() {}

  /**
   * Loads every schema object.
   *
   * @throws PipelineException listing every mistake with its line
   */
  public static Loaded load(Contract source) {
    Problems problems = new Problems(source.name());
    Warnings warnings = new Warnings(source.name());
    Node tree = Yaml.parse(source.text(), problems);
    EmptyValues.refuse(tree, problems);
    Fields root = Fields.of(tree, "a contract", problems);
    checkStandard(root);
    List<Table> tables =
        root.mappings("schema").stream().map(object -> table(object, warnings)).toList();
    if (tables.isEmpty()) {
      root.problem("schema", "'schema' must list an object, or there is nothing to check");
    } else if (tables.size() > 1) {
      warnings.add(
          root.line("schema"),
          "of %s schema objects only the one named like the asset is checked; if there is none, this engine cannot evaluate the contract"
              .formatted(tables.size()));
    }
    DescriptiveKeys.CONTRACT.refuseOthers(root);
    problems.throwIfAny();
    return new Loaded(new DataContract(tables), warnings.inLineOrder());
  }

  private static void checkStandard(Fields root) {
    root.choice("kind", List.of("DataContract"));
    root.text("apiVersion")
        .filter(version -> !API_VERSION.matcher(version).matches())
        .ifPresent(
            version ->
                root.problem(
                    "apiVersion", "apiVersion '" + version + "' is not ODCS v3.0 to v3.2"));
  }

  private static Table table(Fields object, Warnings warnings) {
    String name = object.requiredText("name");
    String physicalName = object.text("physicalName").orElse(name);
    if (object.text("logicalType").filter(type -> !type.equalsIgnoreCase("object")).isPresent()) {
      object.problem("logicalType", "the logicalType of a schema object must be object");
    }
    RuleList rules = new RuleList(warnings);
    List<Column> key = new PropertyLoader(rules, warnings).loadAll(object);
    if (!key.isEmpty()) {
      rules.imply("primary_key", new Constraint.PrimaryKey(key));
    }
    if (!object.mappings("relationships").isEmpty()) {
      rules.unsupported(
          object.line("relationships"), "relationships", "the relationships of " + name);
    }
    new QualityLoader(rules, warnings, null).loadAll(object);
    DescriptiveKeys.OBJECT.refuseOthers(object);
    return new Table(name, physicalName, rules.withDistinctIds());
  }
}
