package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.ContractFacts;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rules on how a definition may differ from one that was deployed, or that published. */
public final class ChangeRules {
  private ChangeRules() {}

  /** Asks for an approval if {@code after} relaxes a policy that {@code before} declared. */
  public static List<StoredPolicyDecision> weakenings(
      PolicyDocument rules, PipelineSpec before, PipelineSpec after) {
    PipelineSpec.PolicySpec old = before.policies();
    PipelineSpec.PolicySpec next = after.policies();
    List<String> found = new ArrayList<>();
    if (next.classification().compareTo(old.classification()) < 0) {
      String from = DefinitionRules.word(old.classification());
      String to = DefinitionRules.word(next.classification());
      found.add("lowers data_classification from " + from + " to " + to);
    } else if (!old.allowsPiiLogging() && next.allowsPiiLogging()) {
      found.add("allows PII logging");
    }
    if (old.requiresGate() && !next.requiresGate()) {
      found.add("drops requires_quality_gate");
    }
    if (old.requiresReconciliation() && !next.requiresReconciliation()) {
      found.add("drops publish_requires_reconciliation");
    }
    if (isLooser(old.maxBackfillDays(), next.maxBackfillDays())) {
      found.add("loosens max_backfill_days_without_approval");
    }
    if (isLooser(old.closedAfter(), next.closedAfter())) {
      found.add("loosens closed_after");
    }
    // A shorter window lets more violations through, and a longer one dilutes a percentage.
    if (before.isStream()
        && after.isStream()
        && demandsGate(rules, before)
        && !before.stream()
            .map(StreamSpec::window)
            .equals(after.stream().map(StreamSpec::window))) {
      found.add(
          "changes stream.window to " + SafeText.duration(after.stream().orElseThrow().window()));
    }
    for (OutputSpec output : after.outputs()) {
      Optional<OutputSpec> known = before.output(BackfillIsolation.declared(output.asset()));
      if (known.isEmpty() || !known.get().hasChecks() || old.reportOnly()) {
        continue;
      }
      if (next.reportOnly()) {
        found.add("has the gate of " + known.get().asset() + " only report");
      } else if (demandsGate(rules, before)) {
        found.addAll(evasions(known.get(), output));
      }
    }
    String id = after.pipelineId();
    String finding = "The definition of " + id + " " + String.join(", ", found) + ".";
    return found.isEmpty() || !rules.weakeningNeedsApproval()
        ? List.of()
        : List.of(rules.ask(PolicyRule.WEAKENING, finding, id, old, next, found));
  }

  /** Judges a change of contract. Where a gate is required, a weaker rule also breaks readers. */
  public static Optional<StoredPolicyDecision> schemaChange(
      PolicyDocument rules, PipelineSpec before, PipelineSpec after, OutputSpec output) {
    Optional<OutputSpec> old =
        before.output(output.asset()).filter(known -> known.contract().isPresent());
    Optional<String> text = output.contract().map(ContractText::text);
    Optional<String> oldText = old.flatMap(OutputSpec::contract).map(ContractText::text);
    if (old.isEmpty() || oldText.equals(text) || !rules.schemaChangeNeedsApproval()) {
      return Optional.empty();
    }
    boolean withRules = demandsGate(rules, before);
    List<String> breaking =
        text.isEmpty()
            ? List.of("the contract is gone")
            : ContractFacts.find().breakingChanges(old.get(), output, withRules);
    String subject = "The contract of " + output.asset();
    String finding = subject + " would break readers (" + String.join("; ", breaking) + ").";
    return Optional.of(
        breaking.isEmpty()
            ? rules.allow(PolicyRule.SCHEMA_CHANGE, subject + " has changed, and breaks no reader.")
            : rules.ask(PolicyRule.SCHEMA_CHANGE, finding, output.asset(), oldText, text));
  }

  private static boolean demandsGate(PolicyDocument rules, PipelineSpec spec) {
    return rules.applies(PolicyRule.GATE, spec) || spec.policies().requiresGate();
  }

  /** Finds the changes that weaken an output's gate without changing its contract. */
  private static List<String> evasions(OutputSpec before, OutputSpec after) {
    List<String> found = new ArrayList<>();
    if (!before.nullValues().containsAll(after.nullValues())) {
      found.add("widens null_values of " + before.asset() + " to " + after.nullValues());
    }
    if (!before.checkedElsewhere().containsAll(after.checkedElsewhere())) {
      found.add(
          "widens checked_elsewhere of " + before.asset() + " to " + after.checkedElsewhere());
    }
    if (!after.customChecks().containsAll(before.customChecks())) {
      found.add("drops or changes a check of " + before.asset());
    }
    if (!before.format().equals(after.format())) {
      found.add("reads " + before.asset() + " as " + after.format().orElse("its files' names say"));
    }
    if (!before.encoding().equals(after.encoding())) {
      found.add("reads " + before.asset() + " as " + after.encoding().orElse("UTF-8"));
    }
    return found;
  }

  private static <T extends Comparable<T>> boolean isLooser(Optional<T> old, Optional<T> next) {
    return old.isPresent() && next.map(limit -> limit.compareTo(old.get()) > 0).orElse(true);
  }
}
