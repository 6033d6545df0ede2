package dev.penstock.quality.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.judge.RuleContext;
import dev.penstock.quality.internal.judge.RuleJudge;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * One check: has every part measured, and then judges each.
 *
 * @param related finds the data that a relationship points at
 * @param progress told how many rows of a part have been read
 */
public record ContractEvaluator(
    ContractTable table,
    Function<DataMetric.OrphanKeys, Optional<RowSource>> related,
    LongConsumer progress) {
  /** Finds the data, which may turn out to be unreadable. */
  public interface DataOpener {
    MeasurableData open() throws UnreadableDataException;
  }

  /** Data that is judged by itself, such as one partition. */
  public record DataPart(DataOpener data, RuleContext setting) {}

  /** Measures all the parts of an output at once. */
  public interface OutputEngine {
    /** Gives a measurement for each part's plan, as {@link MeasurableData#measure} would. */
    List<MetricValues> measure(List<MetricPlan> plans)
        throws UnreadableDataException, InterruptedException;
  }

  public List<ContractReport> run(List<DataPart> parts) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Map<Integer, MetricValues> measured = new HashMap<>();
    Map<Integer, String> faults = new HashMap<>();
    List<RuleContext> settings = parts.stream().map(DataPart::setting).toList();
    List<ContractTable> rules = rulesFor(settings);
    for (int i = 0; i < parts.size(); i++) {
      try {
        measured.put(i, parts.get(i).data().open().measure(plan(rules.get(i))));
      } catch (UnreadableDataException e) {
        faults.put(i, e.reason());
      }
    }
    return judge(settings, rules, measured, faults);
  }

  /** If any of the data cannot be read, no part is judged. */
  public List<ContractReport> run(List<RuleContext> parts, OutputEngine engine)
      throws InterruptedException {
    Map<Integer, MetricValues> measured = new HashMap<>();
    List<ContractTable> rules = rulesFor(parts);
    try {
      engine
          .measure(rules.stream().map(this::plan).toList())
          .forEach(each -> measured.put(measured.size(), each));
    } catch (UnreadableDataException e) {
      return Collections.nCopies(parts.size(), unreadable(e.reason()));
    }
    return judge(parts, rules, measured, Map.of());
  }

  public MetricPlan plan(ContractTable rules) {
    return new MetricPlan(
        rules,
        rules.rules().stream()
            .flatMap(rule -> rule.constraint().needs().stream())
            .distinct()
            .toList(),
        related,
        progress);
  }

  private List<ContractReport> judge(
      List<RuleContext> parts,
      List<ContractTable> rules,
      Map<Integer, MetricValues> measured,
      Map<Integer, String> faults) {
    Optional<List<MetricValues>> all =
        faults.isEmpty() ? Optional.of(List.copyOf(measured.values())) : Optional.empty();
    List<SchemaField> fields = table.fields();
    List<ContractReport> reports = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      MetricValues own = measured.get(i);
      reports.add(
          own == null
              ? unreadable(requireNonNull(faults.get(i)))
              : new ContractReport(
                  new RuleJudge(rules.get(i), parts.get(i), own, all).results(),
                  Optional.of(own.rows()),
                  fields,
                  Map.of()));
    }
    return reports;
  }

  private ContractReport unreadable(String reason) {
    return new ContractReport(
        RuleJudge.unreadable(table, reason), Optional.empty(), table.fields(), Map.of());
  }

  /** The clock is read once, so that parts share their metrics. */
  private List<ContractTable> rulesFor(List<RuleContext> parts) {
    Instant now = Instant.now();
    return parts.stream().map(part -> rulesFor(part).upTo(part.latest(now))).toList();
  }

  private ContractTable rulesFor(RuleContext part) {
    return part.span()
        .filter(span -> part.checksPartition())
        .map(
            span ->
                table.with(
                    new TableRule(
                        ReservedIds.PARTITION,
                        Severity.ERROR,
                        RuleCondition.CountLimit.none(
                            keyColumn(span.partition().key()), new ValueRule.InPartition(span)),
                        0)))
        .orElse(table);
  }

  // A second spelling of a contract's column would compete with it for the same header.
  private DataColumn keyColumn(String key) {
    return table.topColumns().stream()
        .filter(column -> column.name().equalsIgnoreCase(key))
        .min(Comparator.comparing(column -> !column.name().equals(key)))
        .orElse(DataColumn.of(key, LogicalType.ANY));
  }
}
