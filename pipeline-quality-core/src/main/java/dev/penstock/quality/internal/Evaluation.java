package dev.penstock.quality.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.judge.Judge;
import dev.penstock.quality.internal.judge.Setting;
import dev.penstock.quality.internal.measure.Dataset;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.OutputCheck;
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
public record Evaluation(
    Table table, Function<Metric.Orphans, Optional<RowSource>> related, LongConsumer progress) {
  /** Finds the data, which may turn out to be unreadable. */
  public interface Opener {
    Dataset open() throws UnreadableDataException;
  }

  /** Data that is judged by itself, such as one partition. */
  public record Part(Opener data, Setting setting) {}

  /** Measures all the parts of an output at once. */
  public interface Engine {
    /** Gives a measurement for each part's plan, as {@link Dataset#measure} would. */
    List<Measurement> measure(List<Plan> plans)
        throws UnreadableDataException, InterruptedException;
  }

  public List<OutputCheck.Report> run(List<Part> parts) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Map<Integer, Measurement> measured = new HashMap<>();
    Map<Integer, String> faults = new HashMap<>();
    List<Setting> settings = parts.stream().map(Part::setting).toList();
    List<Table> rules = rulesFor(settings);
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
  public List<OutputCheck.Report> run(List<Setting> parts, Engine engine)
      throws InterruptedException {
    Map<Integer, Measurement> measured = new HashMap<>();
    List<Table> rules = rulesFor(parts);
    try {
      engine
          .measure(rules.stream().map(this::plan).toList())
          .forEach(each -> measured.put(measured.size(), each));
    } catch (UnreadableDataException e) {
      return Collections.nCopies(parts.size(), unreadable(e.reason()));
    }
    return judge(parts, rules, measured, Map.of());
  }

  public Plan plan(Table rules) {
    return new Plan(
        rules,
        rules.rules().stream()
            .flatMap(rule -> rule.constraint().needs().stream())
            .distinct()
            .toList(),
        related,
        progress);
  }

  private List<OutputCheck.Report> judge(
      List<Setting> parts,
      List<Table> rules,
      Map<Integer, Measurement> measured,
      Map<Integer, String> faults) {
    Optional<List<Measurement>> all =
        faults.isEmpty() ? Optional.of(List.copyOf(measured.values())) : Optional.empty();
    List<SchemaField> fields = table.fields();
    List<OutputCheck.Report> reports = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Measurement own = measured.get(i);
      reports.add(
          own == null
              ? unreadable(requireNonNull(faults.get(i)))
              : new OutputCheck.Report(
                  new Judge(rules.get(i), parts.get(i), own, all).results(),
                  Optional.of(own.rows()),
                  fields));
    }
    return reports;
  }

  private OutputCheck.Report unreadable(String reason) {
    return new OutputCheck.Report(
        Judge.unreadable(table, reason), Optional.empty(), table.fields());
  }

  /** The clock is read once, so that parts share their metrics. */
  private List<Table> rulesFor(List<Setting> parts) {
    Instant now = Instant.now();
    return parts.stream().map(part -> rulesFor(part).upTo(part.latest(now))).toList();
  }

  private Table rulesFor(Setting part) {
    return part.span()
        .filter(span -> part.checksPartition())
        .map(
            span ->
                table.with(
                    new TableRule(
                        ReservedIds.PARTITION,
                        Severity.ERROR,
                        Constraint.Counted.none(
                            keyColumn(span.partition().key()), new Demand.InPartition(span)),
                        0)))
        .orElse(table);
  }

  // A second spelling of a contract's column would compete with it for the same header.
  private Column keyColumn(String key) {
    return table.topColumns().stream()
        .filter(column -> column.name().equalsIgnoreCase(key))
        .min(Comparator.comparing(column -> !column.name().equals(key)))
        .orElse(Column.of(key, LogicalType.ANY));
  }
}
