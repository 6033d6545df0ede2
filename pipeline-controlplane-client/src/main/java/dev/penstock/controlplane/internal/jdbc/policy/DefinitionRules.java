package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.ContractFacts;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The rules that a definition meets or breaks by itself. */
final class DefinitionRules {
  /** The fields that {@code required_fields} can name, each with a test of whether it is set. */
  static final Map<String, Predicate<PipelineSpec>> FIELDS =
      new TreeMap<>(
          Map.of(
              "version",
              spec -> spec.version().isPresent(),
              "runtime_config.pool",
              spec -> spec.limits().pool().isPresent(),
              "schedule.expression",
              spec -> spec.schedule().expression().isPresent(),
              "policies.data_classification",
              spec -> spec.policies().declared().isPresent(),
              "policies.closed_after",
              spec -> spec.policies().closedAfter().isPresent(),
              "runtime_config.timeout",
              spec -> spec.limits().timeout().isPresent(),
              "runtime_config.memory",
              spec ->
                  spec.program().memoryBytes().isPresent() || !spec.program().command().isEmpty(),
              "inputs.freshness_required",
              spec ->
                  spec.inputs().stream()
                      .allMatch(in -> in.freshness().isPresent() || in.external().isPresent()),
              "outputs.contract",
              spec -> spec.outputs().stream().allMatch(out -> out.contract().isPresent()),
              "outputs.location",
              spec -> spec.outputs().stream().allMatch(out -> out.location().isPresent())));

  private final PolicyDocument rules;
  private final PipelineSpec spec;
  private final String level;
  private final List<StoredPolicyDecision> rulings = new ArrayList<>();

  private DefinitionRules(PolicyDocument rules, PipelineSpec spec) {
    this.rules = rules;
    this.spec = spec;
    level = word(spec.policies().classification());
  }

  /** Returns at least one ruling for each rule that applies. */
  static List<StoredPolicyDecision> apply(PolicyDocument rules, PipelineSpec spec) {
    DefinitionRules all = new DefinitionRules(rules, spec);
    all.naming("pipeline", spec.pipelineId(), rules.naming().pipelines());
    rules.requiredFields().forEach(all::requiredField);
    all.piiLogging();
    spec.outputs().forEach(all::output);
    return all.rulings;
  }

  static String word(Classification classification) {
    return classification.name().toLowerCase(Locale.ROOT);
  }

  private void output(OutputSpec output) {
    String asset = BackfillIsolation.declared(output.asset());
    boolean gated = output.contract().isPresent() && !spec.policies().reportOnly();
    naming("asset", asset, rules.naming().assets());
    for (PolicyDocument.MinimumClassification minimum : rules.minimums()) {
      if (PolicyDocument.matches(minimum.assets(), asset)) {
        judge(
            PolicyRule.CLASSIFICATION,
            spec.policies().classification().compareTo(minimum.atLeast()) >= 0,
            "%s must be at least %s".formatted(asset, word(minimum.atLeast())),
            "is " + level,
            "is declared " + level + ". Set policies.data_classification");
      }
    }
    if (rules.applies(PolicyRule.GATE, spec)) {
      judge(
          PolicyRule.GATE,
          gated,
          asset + " is " + level,
          "is gated by its contract",
          output.contract().isEmpty()
              ? "has no gate to pass. Give it a 'contract'"
              : "its gate only reports. Remove 'gate: report'");
    }
    if (rules.applies(PolicyRule.LINEAGE, spec)) {
      judge(
          PolicyRule.LINEAGE,
          !rules.lineageNeedsInputs() || !spec.inputs().isEmpty(),
          asset + " is " + level,
          "its lineage is recorded",
          "its definition does not say what it is made from. Declare its 'inputs', external ones too");
    }
    if (spec.policies().requiresReconciliation()
        || rules.applies(PolicyRule.RECONCILIATION, spec)) {
      judge(
          PolicyRule.RECONCILIATION,
          gated && ContractFacts.find().reconciles(output),
          asset + " must be reconciled",
          "its contract does that",
          "no rule that blocks does that. Add a reconciliation or a control total to its contract");
    }
  }

  private void piiLogging() {
    if (rules.applies(PolicyRule.NO_PII_LOGGING, spec)) {
      judge(
          PolicyRule.NO_PII_LOGGING,
          !spec.policies().allowsPiiLogging(),
          spec.pipelineId() + " is " + level,
          "may not log personal data",
          "would be allowed to log personal data. Set policies.pii_logging_allowed to false");
    }
  }

  private void naming(String kind, String name, Optional<String> pattern) {
    pattern.ifPresent(
        regex ->
            judge(
                PolicyRule.NAMING,
                name.matches(regex),
                "The %s's name must match %s".formatted(kind, regex),
                name + " does",
                name + " does not. Rename it"));
  }

  private void requiredField(String field) {
    // A field that only a later version knows counts as missing, since it cannot be checked.
    judge(
        PolicyRule.REQUIRED_FIELDS,
        FIELDS.getOrDefault(field, unknown -> false).test(spec),
        "'" + field + "' is required",
        "is set",
        "is missing. Add it");
  }

  private void judge(PolicyRule rule, boolean met, String premise, String ifMet, String ifNot) {
    rulings.add(
        met
            ? rules.allow(rule, premise + ", and " + ifMet + ".")
            : rules.refuse(rule, premise + ", but " + ifNot + "."));
  }
}
