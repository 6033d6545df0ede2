package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.measure.Hits;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Judges one part of the data.
 *
 * @param all the measurements of every part, for totals; empty if one could not be read
 */
public record Judge(
    Table table, Setting setting, Measurement own, Optional<List<Measurement>> all) {
  /** A result for each rule, in order, and then those with {@link ReservedIds}. */
  public List<CheckResult> results() {
    List<CheckResult> results = new ArrayList<>();
    table.rules().stream()
        .filter(this::applies)
        .forEach(rule -> results.add(verdict(rule.constraint()).as(rule.id(), rule.severity())));
    if (own.blanks().count() > 0) {
      results.add(blankRows());
    }
    return results;
  }

  /** Unreadable data blocks even if every rule is a warning, or there is no rule. */
  public static List<CheckResult> unreadable(Table table, String reason) {
    List<CheckResult> results = new ArrayList<>();
    table
        .rules()
        .forEach(rule -> results.add(Verdict.error(reason).as(rule.id(), rule.severity())));
    results.add(
        CheckResult.of(
            ReservedIds.READABLE,
            CheckOutcome.ERROR,
            Severity.ERROR,
            null,
            "Cannot check the data: " + reason + "."));
    return results;
  }

  private boolean applies(TableRule rule) {
    return !(rule.id().equals(ReservedIds.PARTITION)
        && own.of(rule.constraint().needs().orElseThrow()) instanceof Measure.Missing missing
        && missing.gap().kind() == Gap.Kind.ABSENT);
  }

  private Verdict verdict(Constraint rule) {
    if (rule instanceof Constraint.Measured measured) {
      return measured(measured, own.of(measured.metric()));
    }
    if (rule instanceof Constraint.RowCount count) {
      return Verdict.of(
          count.threshold().isMetBy(own.rows()),
          own.rows(),
          "The data has "
              + Hits.rows(own.rows())
              + "; the count "
              + count.threshold().describe()
              + ".");
    }
    if (rule instanceof Constraint.Change change) {
      return RunFacts.change(change, own.rows(), setting);
    }
    if (rule instanceof Constraint.Foreign foreign) {
      return Verdict.error(
          "it is for the engine "
              + foreign.engine()
              + (setting.run().isPresent()
                  ? "; if that checks it, list it under checked_elsewhere"
                  : "; skip the rule here"));
    }
    if (rule instanceof Constraint.Unsupported unsupported) {
      return Verdict.error(unsupported.cause());
    }
    return all.map(parts -> overAllParts(rule, parts))
        .orElseGet(() -> Verdict.error("another partition cannot be read"));
  }

  private Verdict measured(Constraint rule, Measure measure) {
    Figures figures = new Figures(table, setting);
    if (measure instanceof Measure.Missing missing
        && !(missing.gap().kind() == Gap.Kind.UNREADABLE && rule instanceof Constraint.Present)) {
      return missing.gap().kind() == Gap.Kind.ABSENT && rule instanceof Constraint.Present
          ? Verdict.of(false, 1, "A column is missing: " + missing.gap().cause() + ".")
          : Verdict.error(missing.gap().cause());
    }
    if (measure instanceof Measure.Failure failure) {
      return Verdict.error(failure.cause());
    }
    if (rule instanceof Constraint.Counted counted) {
      return Counts.judge(counted, (Measure.Count) measure, own.rows());
    }
    if (rule instanceof Constraint.Figure figure) {
      return figures.figure(figure, (Measure.Figures) measure);
    }
    if (rule instanceof Constraint.Fresh fresh) {
      return figures.fresh(fresh, (Measure.Figures) measure);
    }
    return rule instanceof Constraint.Sql sql
        ? figures.query(sql, ((Measure.Scalar) measure).figure())
        : Verdict.of(
            true,
            0,
            "The column "
                + ((Constraint.Present) rule).metric().column().name()
                + " is not missing.");
  }

  private Verdict overAllParts(Constraint rule, List<Measurement> parts) {
    long rows = parts.stream().mapToLong(Measurement::rows).sum();
    if (!(rule instanceof Constraint.ControlTotal total)) {
      return RunFacts.reconciliation(rows, setting);
    }
    BigDecimal sum = total.needs().isEmpty() ? BigDecimal.valueOf(rows) : BigDecimal.ZERO;
    for (Measure measure :
        total.needs().stream()
            .flatMap(metric -> parts.stream().map(part -> part.of(metric)))
            .toList()) {
      if (!(measure instanceof Measure.Figures found)) {
        return measured(rule, measure);
      }
      if (found.unusable().count() > 0) {
        return Figures.unusable(total.needs().orElseThrow().columns().get(0), found);
      }
      sum = sum.add(found.sum());
    }
    return new Figures(table, setting).total(total, sum);
  }

  /** The doubt weighs as much as the gravest rule that it decides. */
  private CheckResult blankRows() {
    Measurement without = own.withoutBlanks();
    Judge other =
        new Judge(
            table,
            setting,
            without,
            all.map(
                parts -> parts.stream().map(part -> part.equals(own) ? without : part).toList()));
    Severity severity =
        table.rules().stream()
            .filter(
                rule ->
                    verdict(rule.constraint()).outcome()
                        != other.verdict(rule.constraint()).outcome())
            .map(TableRule::severity)
            .min(Comparator.naturalOrder())
            .orElse(Severity.INFO);
    String message =
        "Cannot tell blank lines from rows of nulls, so %s counted as nulls; remove blank lines, or give null a spelling such as NA."
            .formatted(own.blanks().describe());
    return CheckResult.of(ReservedIds.BLANK_ROWS, CheckOutcome.ERROR, severity, null, message);
  }
}
