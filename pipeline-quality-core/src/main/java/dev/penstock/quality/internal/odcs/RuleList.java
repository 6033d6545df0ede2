package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Rule;
import dev.penstock.runtime.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Collects the rules of one schema object, and keeps their ids distinct. */
final class RuleList {
  private record Draft(Rule rule, boolean named, int line) {}

  private final Warnings warnings;
  private final List<Draft> drafts = new ArrayList<>();

  RuleList(Warnings warnings) {
    this.warnings = warnings;
  }

  /** Adds a rule that follows from the schema. Such a rule always blocks. */
  void imply(String id, Constraint constraint) {
    add(0, new Rule(id, Severity.ERROR, constraint), false);
  }

  /** Adds a rule that follows from the schema and cannot be evaluated. */
  void unsupported(int line, String id, String subject) {
    add(line, new Rule(id, Severity.ERROR, new Constraint.Unsupported(subject)), false);
  }

  /** Adds a rule; it is {@code named} if the author chose its id. */
  void add(int line, Rule rule, boolean named) {
    drafts.add(new Draft(rule, named, line));
    if (rule.constraint() instanceof Constraint.Unsupported unsupported) {
      warnings.add(
          line,
          "this engine cannot evaluate " + unsupported.subject() + ", so its result will be ERROR");
    }
  }

  /** The rules in order. Where ids clash, an author's id goes first and the rest get a number. */
  List<Rule> withDistinctIds() {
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
    List<Rule> rules = new ArrayList<>();
    for (Draft draft : drafts) {
      Rule rule = draft.rule();
      String id = rule.id();
      while (owners.computeIfAbsent(id, free -> rules.size()) != rules.size()) {
        id = rule.id() + "_" + (lastNumber.merge(rule.id(), 1, Integer::sum) + 1);
      }
      if (draft.named() && !id.equals(rule.id())) {
        warnings.add(
            draft.line(), "the id '" + rule.id() + "' is taken, so this rule is reported as " + id);
      }
      rules.add(new Rule(id, rule.severity(), rule.constraint()));
    }
    return rules;
  }

  /** An ODCS word as part of an id: {@code nullValues} gives {@code null_values}. */
  static String snakeCase(String word) {
    return word.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
