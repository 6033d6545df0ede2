package dev.penstock.quality.internal;

import dev.penstock.quality.internal.judge.RuleContext;
import dev.penstock.quality.internal.judge.RuleJudge;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.DataMetric.OrphanKeys;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleCondition.CountLimit;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule.InPartition;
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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Evaluates a contract's rules: it has an engine measure every part, and then judges each.
 *
 * @param related finds the data that a relationship points at
 * @param progress told how many rows of a part have been read
 */
public record ContractEvaluator(
    ContractTable table, Function<OrphanKeys, Optional<RowSource>> related, LongConsumer progress) {
  /** Opens the data of a part, which may turn out to be unreadable. */
  public interface DataOpener {
    MeasurableData open() throws UnreadableDataException;
  }

  /** Data that is judged by itself, such as one partition. */
  public record DataPart(DataOpener data, RuleContext context) {}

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
    List<RuleContext> contexts = parts.stream().map(DataPart::context).toList();
    List<ContractTable> rules = rulesFor(contexts);
    List<MetricValues> measured = new ArrayList<>();
    Map<Integer, String> faults = new HashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      try {
        measured.add(parts.get(i).data().open().measure(plan(rules.get(i))));
      } catch (UnreadableDataException e) {
        faults.put(i, e.reason());
      }
    }
    return judge(contexts, rules, measured, faults);
  }

  /** Has one engine measure all parts. If any of the data cannot be read, no part is judged. */
  public List<ContractReport> run(List<RuleContext> parts, OutputEngine engine)
      throws InterruptedException {
    List<ContractTable> rules = rulesFor(parts);
    try {
      return judge(parts, rules, engine.measure(rules.stream().map(this::plan).toList()), Map.of());
    } catch (UnreadableDataException e) {
      return Collections.nCopies(parts.size(), unreadable(e.reason()));
    }
  }

  public MetricPlan plan(ContractTable rules) {
    Stream<DataMetric> needed =
        rules.rules().stream().flatMap(rule -> rule.constraint().needs().stream());
    return new MetricPlan(rules, needed.distinct().toList(), related, progress);
  }

  /** Each part has either a fault, under its index, or the next of the measured values. */
  private List<ContractReport> judge(
      List<RuleContext> parts,
      List<ContractTable> rules,
      List<MetricValues> measured,
      Map<Integer, String> faults) {
    Optional<List<MetricValues>> all = Optional.of(measured).filter(it -> faults.isEmpty());
    Iterator<MetricValues> next = measured.iterator();
    List<SchemaField> fields = table.fields();
    List<ContractReport> reports = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (faults.containsKey(i)) {
        reports.add(unreadable(faults.get(i)));
      } else {
        MetricValues own = next.next();
        RuleJudge judge = new RuleJudge(rules.get(i), parts.get(i), own, all);
        reports.add(new ContractReport(judge.results(), Optional.of(own.rows()), fields, Map.of()));
      }
    }
    return reports;
  }

  private ContractReport unreadable(String reason) {
    return new ContractReport(
        RuleJudge.unreadable(table, reason), Optional.empty(), table.fields(), Map.of());
  }

  /** Reads the clock once, so that all parts have equal metrics and can be measured together. */
  private List<ContractTable> rulesFor(List<RuleContext> parts) {
    Instant now = Instant.now();
    return parts.stream().map(part -> rulesFor(part).upTo(part.latest(now))).toList();
  }

  private ContractTable rulesFor(RuleContext part) {
    if (part.span().isEmpty() || !part.checksPartition()) {
      return table;
    }
    PartitionSpan span = part.span().get();
    RuleCondition inside =
        CountLimit.none(keyColumn(span.partition().key()), new InPartition(span));
    return table.with(new TableRule(ReservedIds.PARTITION, Severity.ERROR, inside, 0));
  }

  // The contract's own column is reused, since a second spelling would compete for its header.
  private DataColumn keyColumn(String key) {
    return table.topColumns().stream()
        .filter(column -> column.name().equalsIgnoreCase(key))
        .min(Comparator.comparing(column -> !column.name().equals(key)))
        .orElse(DataColumn.of(key, LogicalType.ANY));
  }
}
