package dev.penstock.controlplane.internal.jdbc.policy;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.cost.PriceList;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads a policy's YAML. */
final class PolicyReader {
  /** {@link PolicyDocument#DEFAULTS}, written out. */
  static final String DEFAULTS =
      """
      # Every key is optional, and every rule also takes a 'message' of your own.
      gate: {from: confidential, waivable: true}
      lineage: {from: restricted, needs_inputs: false}
      no_pii_logging: {from: restricted}
      reconciliation: {from: never}
      classification: {minimums: []}
      weakening: {needs_approval: true}
      backfill: {max_days: 31}
      schema_change: {needs_approval: true}
      closed_period: {}
      deprecation: {required: true, notice: P0D}
      naming: {}
      required_fields: {fields: []}
      approvals: {second_person: true, approvers: []}
      pools: {}
      prices: {}
      """;

  private static final List<String> LEVELS =
      List.of("public", "internal", "confidential", "restricted", "never");
  private static final PolicyDocument BASE = PolicyDocument.DEFAULTS;

  private final Map<PolicyRule, YamlFields> sections = new EnumMap<>(PolicyRule.class);

  private final Map<String, Integer> pools;
  private final Optional<PriceList> prices;

  private PolicyReader(YamlFields root) {
    Stream.of(PolicyRule.values()).forEach(rule -> sections.put(rule, root.mapping(rule.key())));
    pools = CapacityReader.pools(root.mapping("pools"));
    prices = CapacityReader.prices(root.mapping("prices"));
    root.refuseUnknownKeys();
  }

  /** Throws a {@link PipelineException} that lists every mistake with its line. */
  static PolicyDocument read(String yaml) {
    YamlProblems problems = new YamlProblems("the policy");
    if (SecretRedactor.holdsCredential(yaml)) {
      problems.add(0, "it holds a credential, and would be stored; leave that out");
    }
    YamlFields root = YamlFields.strict(YamlParser.parse(yaml, problems), "a policy", problems);
    PolicyDocument rules = new PolicyReader(root).rules();
    problems.throwIfAny();
    return rules;
  }

  private PolicyDocument rules() {
    YamlFields closed = in(PolicyRule.CLOSED_PERIOD);
    if (closed.has("assets") && !closed.has("after") && !closed.has("before")) {
      closed.problem("assets", "'closed_period' needs 'after', 'before' or both");
    }
    PolicyDocument rules =
        new PolicyDocument(
            thresholds(),
            in(PolicyRule.GATE).bool("waivable").orElse(BASE.gateWaivable()),
            in(PolicyRule.LINEAGE).bool("needs_inputs").orElse(BASE.lineageNeedsInputs()),
            in(PolicyRule.CLASSIFICATION).mappings("minimums").stream()
                .map(PolicyReader::minimum)
                .toList(),
            in(PolicyRule.WEAKENING).bool("needs_approval").orElse(BASE.weakeningNeedsApproval()),
            in(PolicyRule.BACKFILL)
                .integer("max_days", 0, 1_000_000)
                .orElse(BASE.maxBackfillDays()),
            in(PolicyRule.SCHEMA_CHANGE)
                .bool("needs_approval")
                .orElse(BASE.schemaChangeNeedsApproval()),
            new PolicyDocument.ClosedPeriod(
                closed.parsed("after", ValueParsers::period),
                closed.parsed("before", PolicyReader::day),
                globs(closed)),
            new PolicyDocument.DeprecationRule(
                in(PolicyRule.DEPRECATION).bool("required").orElse(BASE.deprecation().required()),
                in(PolicyRule.DEPRECATION)
                    .parsed("notice", ValueParsers::period)
                    .orElse(BASE.deprecation().notice())),
            new PolicyDocument.NamingRule(
                in(PolicyRule.NAMING).parsed("pipelines", PolicyReader::pattern),
                in(PolicyRule.NAMING).parsed("assets", PolicyReader::pattern)),
            requiredFields(),
            new PolicyDocument.ApproverRule(
                in(PolicyRule.APPROVALS)
                    .bool("second_person")
                    .orElse(BASE.approvers().secondPerson()),
                in(PolicyRule.APPROVALS).texts("approvers")),
            messages(),
            pools,
            prices);
    sections.values().forEach(YamlFields::refuseUnknownKeys);
    return rules;
  }

  private YamlFields in(PolicyRule rule) {
    return requireNonNull(sections.get(rule));
  }

  private Map<String, Classification> thresholds() {
    Map<String, Classification> thresholds = new TreeMap<>(BASE.thresholds());
    for (PolicyRule rule :
        List.of(
            PolicyRule.GATE,
            PolicyRule.LINEAGE,
            PolicyRule.NO_PII_LOGGING,
            PolicyRule.RECONCILIATION)) {
      Optional<String> level = in(rule).choice("from", LEVELS);
      if (level.equals(Optional.of("never"))) {
        thresholds.remove(rule.key());
      } else if (level.isPresent()) {
        thresholds.put(rule.key(), Classification.valueOf(level.get().toUpperCase(Locale.ROOT)));
      }
    }
    return thresholds;
  }

  private Map<String, String> messages() {
    Map<String, String> messages = new TreeMap<>();
    sections.forEach(
        (rule, fields) ->
            fields
                .parsed("message", ValueParsers::literal)
                .ifPresent(text -> messages.put(rule.key(), text.strip())));
    return messages;
  }

  private List<String> requiredFields() {
    YamlFields section = in(PolicyRule.REQUIRED_FIELDS);
    List<String> fields = section.texts("fields");
    for (String field : fields) {
      if (!DefinitionRules.FIELDS.containsKey(field)) {
        String hint = SpellingHint.hint(field, DefinitionRules.FIELDS.keySet());
        section.problem(
            "fields", SafeText.quote(field) + " is not a field that can be required" + hint);
      }
    }
    return fields;
  }

  private static PolicyDocument.MinimumClassification minimum(YamlFields item) {
    if (!item.has("assets") || !item.has("at_least")) {
      item.problem("assets", "a minimum needs 'assets' and 'at_least'");
    }
    PolicyDocument.MinimumClassification minimum =
        new PolicyDocument.MinimumClassification(
            item.parsed("assets", PolicyReader::glob).orElse(""),
            item.choice("at_least", Classification.class).orElse(Classification.PUBLIC));
    item.refuseUnknownKeys();
    return minimum;
  }

  private static List<String> globs(YamlFields section) {
    List<String> globs = section.texts("assets");
    for (String text : globs) {
      try {
        String unused = glob(text);
      } catch (IllegalArgumentException e) {
        section.problem("assets", SafeText.quote(text) + " " + e.getMessage());
      }
    }
    return globs;
  }

  // A glob that can match no name is refused, since it would switch its rule off unnoticed.
  private static String glob(String text) {
    if (!text.matches("[\\w.*-]{1,200}")) {
      throw new IllegalArgumentException(
          "is not an asset's name, with * for any text, such as 'gold.*'");
    }
    return text;
  }

  private static String pattern(String text) {
    try {
      return Pattern.compile(text).pattern();
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("is not a regular expression: " + e.getDescription(), e);
    }
  }

  private static LocalDate day(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("is not a day such as 2026-01-01", e);
    }
  }
}
