package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.model.RuleThreshold.ComparisonOperator;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ParsedValue.ExactValue;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode.YamlSequence;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the {@code mustBe...} operator of a rule. */
final class ThresholdLoader {
  private ThresholdLoader() {}

  /** The rule's one threshold, or empty once a mistake is noted. */
  static Optional<RuleThreshold> load(YamlFields rule, LoadWarnings warnings) {
    Optional<ComparisonOperator> operator = operator(rule);
    if (operator.isEmpty()) {
      return Optional.empty();
    }
    Optional<List<BigDecimal>> operands =
        operator.get().takesRange()
            ? range(rule, operator.get().key(), warnings)
            : rule.parsed(operator.get().key(), ScalarParsers::figure).map(List::of);
    return operands.map(numbers -> new RuleThreshold(operator.get(), numbers));
  }

  /** The rule's one operator, whatever its operands, or empty once a mistake is noted. */
  private static Optional<ComparisonOperator> operator(YamlFields rule) {
    List<ComparisonOperator> given = given(rule);
    if (given.isEmpty()) {
      rule.problem("mustBe", "the rule needs an operator, such as 'mustBe: 0'");
    } else if (given.size() > 1) {
      rule.problem(
          given.get(1).key(),
          "a rule takes one operator; give '" + given.get(1).key() + "' a rule of its own");
    }
    return given.size() == 1 ? Optional.of(given.get(0)) : Optional.empty();
  }

  /** The operators that the rule has. */
  static List<ComparisonOperator> given(YamlFields rule) {
    return Stream.of(ComparisonOperator.values())
        .filter(operator -> rule.has(operator.key()))
        .toList();
  }

  private static Optional<List<BigDecimal>> range(
      YamlFields rule, String key, LoadWarnings warnings) {
    List<BigDecimal> ends = new ArrayList<>();
    if (rule.node(key).orElseThrow() instanceof YamlSequence list && list.items().size() == 2) {
      for (String text : rule.texts(key)) {
        if (ExactNumbers.read(text.strip()) instanceof ExactValue end) {
          ends.add(end.number());
        }
      }
    }
    if (ends.size() != 2 || ends.get(0).compareTo(ends.get(1)) >= 0) {
      rule.problem(key, "'" + key + "' takes two numbers, the smaller first: [1, 10]");
      return Optional.empty();
    }
    warnings.add(
        rule.line(key),
        "%s does not count %s and %s themselves as between, though some tools do"
            .formatted(key, ends.get(0), ends.get(1)));
    return Optional.of(ends);
  }
}
