package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.pattern.JavaRegex;
import dev.penstock.quality.internal.pattern.PatternParser;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.Optional;

/** Reads the {@code pattern} of a string's options or of a rule's arguments. */
final class PatternLoader {
  private PatternLoader() {}

  static Optional<ValueRule> load(YamlFields owner, LoadWarnings warnings) {
    Optional<String> pattern = owner.text("pattern");
    try {
      pattern.ifPresent(text -> JavaRegex.of(PatternParser.parse(text)));
    } catch (IllegalArgumentException e) {
      warnings.addUnusable(
          owner.line("pattern"),
          "pattern " + SafeText.quote(pattern.orElseThrow()) + " " + e.getMessage());
    }
    return pattern.map(text -> new ValueRule.MatchesPattern(text, "the pattern"));
  }
}
