package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.runtime.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects the rules of one schema object, and keeps their ids distinct. */
final class RuleList {
  private record DraftRule(TableRule rule, boolean named) {}

  private final LoadWarnings warnings;
  private final List<DraftRule> drafts = new ArrayList<>();

  RuleList(LoadWarnings warnings) {
    this.warnings = warnings;
  }

  /** Adds a rule that follows from the schema. Such a rule always blocks. */
  void addImplied(String id, RuleCondition constraint) {
    add(new TableRule(id, Severity.ERROR, constraint, 0), false);
  }

  /** Adds a rule, which follows from the schema, that no value breaks the demands. */
  void addImplied(LoadedProperty property, String word, ValueRule... demands) {
    addImplied(property.id(word), RuleCondition.CountLimit.none(property.column(), demands));
  }

  /** Adds a rule; it is {@code named} if the author chose its id. */
  void add(TableRule rule, boolean named) {
    drafts.add(new DraftRule(rule, named));
    if (rule.constraint() instanceof RuleCondition.NotSupported unsupported) {
      warnings.add(rule.line(), unsupported.cause() + ", so the result will be ERROR");
    }
  }

  /** The rules in order. Where ids clash, an author's id goes first and the rest get a number. */
  List<TableRule> withDistinctIds() {
    Map<String, Integer> owners = new HashMap<>();
    ReservedIds.ALL.forEach(id -> owners.put(id, -1));
    for (boolean named : List.of(true, false)) {
      for (int i = 0; i < drafts.size(); i++) {
        if (drafts.get(i).named() == named) {
          owners.putIfAbsent(drafts.get(i).rule().id(), i);
        }
      }
    }
    Map<String, Integer> lastNumber = new HashMap<>();
    List<TableRule> rules = new ArrayList<>();
    for (DraftRule draft : drafts) {
      TableRule rule = draft.rule();
      String id = rule.id();
      while (owners.computeIfAbsent(id, free -> rules.size()) != rules.size()) {
        id = rule.id() + "_" + (lastNumber.merge(rule.id(), 1, Integer::sum) + 1);
      }
      if (draft.named() && !id.equals(rule.id())) {
        warnings.add(
            rule.line(), "the id '" + rule.id() + "' is taken, so this rule is reported as " + id);
      }
      rules.add(new TableRule(id, rule.severity(), rule.constraint(), rule.line()));
    }
    return rules;
  }

  /** An ODCS word as part of an id: {@code nullValues} gives {@code null_values}. */
  static String snakeCase(String word) {
    return word.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
