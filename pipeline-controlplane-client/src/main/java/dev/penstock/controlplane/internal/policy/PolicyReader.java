package dev.penstock.controlplane.internal.policy;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.spec.Values;
import dev.penstock.runtime.internal.text.Closest;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.internal.text.Redactor;
import dev.penstock.runtime.internal.yaml.Fields;
import dev.penstock.runtime.internal.yaml.Problems;
import dev.penstock.runtime.internal.yaml.Yaml;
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
public final class PolicyReader {
  /** {@link Rulebook#DEFAULTS}, written out. */
  public static final String DEFAULTS =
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
      """;

  private static final List<String> LEVELS =
      List.of("public", "internal", "confidential", "restricted", "never");
  private static final Rulebook BASE = Rulebook.DEFAULTS;

  private final Map<Rule, Fields> sections = new EnumMap<>(Rule.class);

  private PolicyReader(Fields root) {
    Stream.of(Rule.values()).forEach(rule -> sections.put(rule, root.mapping(rule.key())));
    root.refuseUnknownKeys();
  }

  /** Throws a {@link PipelineException} that lists every mistake with its line. */
  public static Rulebook read(String yaml) {
    Problems problems = new Problems("the policy");
    if (Redactor.holdsCredential(yaml)) {
      problems.add(0, "it holds a credential, and would be stored; leave that out");
    }
    Rulebook rules =
        new PolicyReader(Fields.strict(Yaml.parse(yaml, problems), "a policy", problems)).rules();
    problems.throwIfAny();
    return rules;
  }

  private Rulebook rules() {
    Fields closed = in(Rule.CLOSED_PERIOD);
    if (closed.has("assets") && !closed.has("after") && !closed.has("before")) {
      closed.problem("assets", "'closed_period' needs 'after', 'before' or both");
    }
    Rulebook rules =
        new Rulebook(
            thresholds(),
            in(Rule.GATE).bool("waivable").orElse(BASE.gateWaivable()),
            in(Rule.LINEAGE).bool("needs_inputs").orElse(BASE.lineageNeedsInputs()),
            in(Rule.CLASSIFICATION).mappings("minimums").stream()
                .map(PolicyReader::minimum)
                .toList(),
            in(Rule.WEAKENING).bool("needs_approval").orElse(BASE.weakeningNeedsApproval()),
            in(Rule.BACKFILL).integer("max_days", 0, 1_000_000).orElse(BASE.maxBackfillDays()),
            in(Rule.SCHEMA_CHANGE).bool("needs_approval").orElse(BASE.schemaChangeNeedsApproval()),
            new Rulebook.ClosedPeriod(
                closed.parsed("after", Values::period),
                closed.parsed("before", PolicyReader::day),
                globs(closed)),
            new Rulebook.Deprecation(
                in(Rule.DEPRECATION).bool("required").orElse(BASE.deprecation().required()),
                in(Rule.DEPRECATION)
                    .parsed("notice", Values::period)
                    .orElse(BASE.deprecation().notice())),
            new Rulebook.Naming(
                in(Rule.NAMING).parsed("pipelines", PolicyReader::pattern),
                in(Rule.NAMING).parsed("assets", PolicyReader::pattern)),
            requiredFields(),
            new Rulebook.Approvers(
                in(Rule.APPROVALS).bool("second_person").orElse(BASE.approvers().secondPerson()),
                in(Rule.APPROVALS).texts("approvers")),
            messages());
    sections.values().forEach(Fields::refuseUnknownKeys);
    return rules;
  }

  private Fields in(Rule rule) {
    return requireNonNull(sections.get(rule));
  }

  private Map<String, Classification> thresholds() {
    Map<String, Classification> thresholds = new TreeMap<>(BASE.thresholds());
    for (Rule rule : List.of(Rule.GATE, Rule.LINEAGE, Rule.NO_PII_LOGGING, Rule.RECONCILIATION)) {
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
                .parsed("message", Values::literal)
                .ifPresent(text -> messages.put(rule.key(), text.strip())));
    return messages;
  }

  private List<String> requiredFields() {
    Fields section = in(Rule.REQUIRED_FIELDS);
    List<String> fields = section.texts("fields");
    fields.stream()
        .filter(field -> !DefinitionRules.FIELDS.containsKey(field))
        .forEach(
            field ->
                section.problem(
                    "fields",
                    Plain.quote(field)
                        + " is not a field that can be required"
                        + Closest.hint(field, DefinitionRules.FIELDS.keySet())));
    return fields;
  }

  private static Rulebook.Minimum minimum(Fields item) {
    if (!item.has("assets") || !item.has("at_least")) {
      item.problem("assets", "a minimum needs 'assets' and 'at_least'");
    }
    Rulebook.Minimum minimum =
        new Rulebook.Minimum(
            item.parsed("assets", PolicyReader::glob).orElse(""),
            item.choice("at_least", Classification.class).orElse(Classification.PUBLIC));
    item.refuseUnknownKeys();
    return minimum;
  }

  private static List<String> globs(Fields section) {
    List<String> globs = section.texts("assets");
    for (String text : globs) {
      try {
        String unused = glob(text);
      } catch (IllegalArgumentException e) {
        section.problem("assets", Plain.quote(text) + " " + e.getMessage());
      }
    }
    return globs;
  }

  // One that could match no name would switch its rule off unnoticed.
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
