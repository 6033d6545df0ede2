package dev.penstock.quality.internal.model;

import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One schema object of a contract.
 *
 * @param physicalName its name, if it has no other
 * @param columns the nested ones too, each after its parent
 * @param sensitive the columns that are classified as confidential or restricted
 */
public record ContractTable(
    String name,
    String physicalName,
    List<DataColumn> columns,
    Set<DataColumn> sensitive,
    Map<DataColumn, String> physicalTypes,
    List<TableRule> rules) {
  /** The name, and the physical name if that is another. */
  public List<String> names() {
    return Stream.of(name, physicalName).distinct().toList();
  }

  public boolean isNamed(String candidate) {
    return name.equalsIgnoreCase(candidate) || physicalName.equalsIgnoreCase(candidate);
  }

  public List<DataColumn> topColumns() {
    return columns.stream().filter(column -> column.parent().isEmpty()).toList();
  }

  /** The columns as a run records them, with the physical type where there is one. */
  public List<SchemaField> fields() {
    List<SchemaField> fields = new ArrayList<>();
    for (DataColumn column : columns) {
      String logical = column.type() == LogicalType.ANY ? "" : column.type().word();
      String type = physicalTypes.getOrDefault(column, logical);
      fields.add(new SchemaField(column.path(), type, sensitive.contains(column)));
    }
    return fields;
  }

  public ContractTable keeping(Predicate<TableRule> kept) {
    return withRules(rules.stream().filter(kept));
  }

  public ContractTable with(TableRule rule) {
    return withRules(Stream.concat(rules.stream(), Stream.of(rule)));
  }

  /** A copy whose freshness rules ignore the values after {@code latest}. */
  public ContractTable upTo(ZonedDateTime latest) {
    return withRules(
        rules.stream()
            .map(
                rule ->
                    rule.constraint() instanceof RuleCondition.MaxAge fresh
                        ? new TableRule(rule.id(), rule.severity(), fresh.upTo(latest), rule.line())
                        : rule));
  }

  private ContractTable withRules(Stream<TableRule> others) {
    return new ContractTable(
        name, physicalName, columns, sensitive, physicalTypes, others.toList());
  }
}
