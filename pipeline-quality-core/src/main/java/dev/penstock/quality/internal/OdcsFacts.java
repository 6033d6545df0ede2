package dev.penstock.quality.internal;

import dev.penstock.quality.internal.draft.ContractChange;
import dev.penstock.quality.internal.draft.ContractDiff;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric.BadValues;
import dev.penstock.quality.internal.model.DataMetric.RepeatedKeys;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.model.RuleCondition.ControlTotal;
import dev.penstock.quality.internal.model.RuleCondition.CountLimit;
import dev.penstock.quality.internal.model.RuleCondition.CountsReconcile;
import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.spec.ContractFacts;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.util.ArrayList;
import java.util.List;

/** Answers policy's questions about contracts that are written in ODCS. */
public final class OdcsFacts implements ContractFacts {
  @Override
  public boolean reconciles(OutputSpec output) {
    return described(output).rules().stream()
        .filter(rule -> rule.severity() == Severity.ERROR)
        .map(TableRule::constraint)
        .anyMatch(it -> it instanceof CountsReconcile || it instanceof ControlTotal);
  }

  @Override
  public List<String> breakingChanges(OutputSpec before, OutputSpec after, boolean withRules) {
    return ContractDiff.between(promised(before, withRules), promised(after, withRules)).stream()
        .filter(change -> change.kind() == ContractChange.Kind.BREAKING)
        .map(change -> change.subject() + ": " + change.message())
        .toList();
  }

  @Override
  public List<UniqueKey> uniqueKeys(OutputSpec output) {
    List<UniqueKey> keys = new ArrayList<>();
    for (TableRule rule : described(output).rules()) {
      if (rule.constraint() instanceof CountLimit counted
          && counted.metric() instanceof RepeatedKeys repeats
          && (counted.percent()
              ? allowsNoShare(counted.threshold())
              : counted.threshold().allowsNone())
          && repeats.columns().stream().allMatch(column -> column.parent().isEmpty())) {
        keys.add(
            new UniqueKey(
                rule.id(),
                repeats.columns().stream().map(DataColumn::name).toList(),
                rule.severity()));
      }
    }
    return keys;
  }

  private static ContractTable described(OutputSpec output) {
    ContractText text = output.contract().orElseThrow();
    return OdcsLoader.describe(text)
        .rulesFor(output.declaredAsset(), text.name(), output.checkedElsewhere());
  }

  /** Whether a percentage allows no row. "Less than 1" allows none as a count, but some here. */
  private static boolean allowsNoShare(RuleThreshold threshold) {
    return threshold.allowsNone() && threshold.operands().get(0).signum() == 0;
  }

  /** The table without its names, since readers know the asset whatever the contract calls it. */
  private static LoadedContract promised(OutputSpec output, boolean withRules) {
    ContractTable table = described(output).keeping(rule -> withRules || isRequired(rule));
    ContractTable unnamed =
        new ContractTable(
            "", "", table.columns(), table.sensitive(), table.physicalTypes(), table.rules());
    return new LoadedContract(List.of(unnamed), List.of());
  }

  private static boolean isRequired(TableRule rule) {
    return rule.constraint().needs().orElse(null) instanceof BadValues violations
        && rule.isRequired(violations.column());
  }

  @Override
  public List<String> checkStream(PipelineSpec stream) {
    return StreamRules.check(stream);
  }
}
