package dev.penstock.quality.internal.stream;

import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rules of one output of a stream, sorted by how a stream judges them. Immutable. */
public final class StreamRules {
  /** One demand on each single row. A row that breaks it is set aside as a dead letter. */
  public record RowRule(String id, DataMetric.BadValues metric) {
    /** Says why a row is set aside, with no cell value. */
    public String reason(boolean mistyped) {
      return id + ": " + metric.column().path() + " " + metric.describe(mistyped);
    }
  }

  private static final ContractTable NO_CONTRACT =
      new ContractTable("", "", List.of(), Set.of(), Map.of(), List.of());

  private final PipelineSpec stream;
  private final OutputSpec output;
  private final ContractTable table;
  private final List<RowRule> rowRules = new ArrayList<>();
  private final List<TableRule> heldRules = new ArrayList<>();
  private final List<TableRule> windowRules = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  private StreamRules(PipelineSpec stream, OutputSpec output) {
    this.stream = stream;
    this.output = output;
    ContractText text = output.contract().orElse(null);
    if (text == null) {
      table = NO_CONTRACT;
      return;
    }
    LoadedContract contract = OdcsLoader.load(text);
    table = contract.rulesFor(output.declaredAsset(), text.name(), output.checkedElsewhere());
    warnings.addAll(contract.warnings());
    table.rules().forEach(rule -> sort(rule, text.name()));
    eventTimeName().ifPresent(name -> requireEventTime(name, text.name()));
    keyName().ifPresent(name -> requireColumn("key", name, text.name()));
  }

  /**
   * The rules of each output, by asset, in the order of the definition.
   *
   * @throws PipelineException naming every blocking rule that a stream cannot judge
   */
  public static Map<String, StreamRules> of(PipelineSpec stream) {
    Map<String, StreamRules> all = new LinkedHashMap<>();
    stream.outputs().forEach(output -> all.put(output.asset(), new StreamRules(stream, output)));
    List<String> problems =
        Stream.concat(
                all.values().stream().flatMap(it -> it.problems.stream()),
                LetterLimits.of(stream)
                    .flatMap(any -> tooLate(stream, "the limits under dead_letters", "remove them"))
                    .stream())
            .distinct()
            .toList();
    if (!problems.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot use the contracts of the stream %s, %s:\n  %s"
              .formatted(
                  stream.pipelineId(),
                  SafeText.count(problems.size(), "problem"),
                  String.join("\n  ", problems)));
    }
    return Collections.unmodifiableMap(all);
  }

  /** As {@link #of}, but returns the warnings for the contracts' author. */
  public static List<String> check(PipelineSpec stream) {
    return of(stream).values().stream().flatMap(it -> it.warnings.stream()).distinct().toList();
  }

  /** The contract's object. It has no columns and no rules if the output has no contract. */
  public ContractTable table() {
    return table;
  }

  /** There are none under {@code gate: report}, where these rules are judged over the window. */
  public List<RowRule> rowRules() {
    return Collections.unmodifiableList(rowRules);
  }

  /**
   * The blocking window rules on values. One cell that runs a pattern away, or has too many digits,
   * would leave such a rule without a result and so stop the stream.
   */
  List<RowRule> fragileRules() {
    return windowRules.stream()
        .filter(rule -> rule.severity() == Severity.ERROR && !stream.policies().reportOnly())
        .flatMap(
            rule ->
                rule.constraint().needs().stream()
                    .filter(DataMetric.BadValues.class::isInstance)
                    .map(it -> new RowRule(rule.id(), (DataMetric.BadValues) it)))
        .filter(rule -> !rule.metric().demands().contains(new ValueRule.NotNull()))
        .toList();
  }

  boolean isMerge() {
    return output.table().filter(it -> it.mode() == WriteMode.MERGE).isPresent();
  }

  boolean isTopic() {
    return output.isTopic();
  }

  /** What an engine measures in each step, on the rows that it has not set aside. */
  public MetricPlan plan() {
    Stream<DataMetric> needed =
        windowRules.stream().flatMap(rule -> rule.constraint().needs().stream());
    Stream<DataMetric> present = heldRules.stream().flatMap(rule -> presenceOf(rule).stream());
    return new MetricPlan(
        table,
        Stream.concat(needed, present).distinct().toList(),
        key -> Optional.empty(),
        rows -> {});
  }

  /** Says which column these rows lack, if a blocking rule needs it. The clause holds no cell. */
  public Optional<String> lackedColumn(MetricValues measured) {
    return Stream.concat(heldRules.stream(), windowRules.stream())
        .filter(rule -> rule.severity() == Severity.ERROR && !stream.policies().reportOnly())
        .flatMap(
            rule ->
                (heldRules.contains(rule)
                        ? presenceOf(rule).stream()
                        : rule.constraint().needs().stream())
                    .map(measured::of)
                    .filter(MetricValue.NoColumn.class::isInstance)
                    .map(found -> rule.id() + ": " + ((MetricValue.NoColumn) found).gap().cause()))
        .findFirst();
  }

  /** The output's {@code event_time}. Without a contract, it is taken to be a timestamp. */
  public Optional<DataColumn> eventTime() {
    return eventTimeName()
        .map(
            name ->
                column(name)
                    .filter(it -> it.type().isTemporal())
                    .orElseGet(() -> DataColumn.of(name, LogicalType.TIMESTAMP)));
  }

  private Optional<String> keyName() {
    return output
        .streamed()
        .flatMap(StreamSpec.StreamedOutput::topic)
        .flatMap(StreamSpec.TopicEncoding::key);
  }

  ZoneId zone() {
    return stream.timeline().zone();
  }

  /** The rules that every committed row meets, thanks to the screen or to a merge's keys. */
  List<TableRule> heldRules() {
    return heldRules;
  }

  List<TableRule> windowRules() {
    return windowRules;
  }

  /** Tallies that were taken under another digest are of other rules. */
  public String digest() {
    return UniqueIds.digest(
            output.contract().map(ContractText::text).orElse("")
                + stream.policies().reportOnly()
                + stream.policies().isSensitive())
        .substring(0, 16);
  }

  static List<DataMetric> presenceOf(TableRule rule) {
    return rule.constraint().needs().orElseThrow().columns().stream()
        .<DataMetric>map(column -> new DataMetric.ColumnPresence(column.root()))
        .toList();
  }

  private void sort(TableRule rule, String file) {
    boolean enforced = !stream.policies().reportOnly();
    Optional<String> obstacle = obstacle(rule.constraint());
    String where = "%s line %s: ".formatted(file, rule.line());
    if (rule.id().equals(StepSubmission.LETTER_CHECK)) {
      problems.add(
          where + "a stream's own check has the id " + rule.id() + ". Give the rule another.");
    } else if (obstacle.isEmpty() || isMergeKey(rule.constraint())) {
      List<DataMetric.BadValues> demands = enforced ? rule.rowDemands() : List.of();
      demands.forEach(metric -> rowRules.add(new RowRule(rule.id(), metric)));
      (demands.isEmpty() && obstacle.isEmpty() ? windowRules : heldRules).add(rule);
      if (enforced
          && rule.severity() == Severity.ERROR
          && demands.isEmpty()
          && !(rule.constraint() instanceof RuleCondition.HasColumn)) {
        tooLate(stream, "the rule " + rule.id(), "give it the severity warning")
            .ifPresent(why -> problems.add(where + why));
      }
      if (enforced
          && rule.severity() == Severity.ERROR
          && rule.constraint() instanceof RuleCondition.FigureLimit limit) {
        // One NaN would fail the aggregate whatever the other rows hold, and so stop the stream.
        rowRules.add(
            new RowRule(
                rule.id(),
                new DataMetric.BadValues(
                    limit.metric().column(), List.of(new ValueRule.FiniteNumber()))));
      }
    } else if (enforced && rule.severity() == Severity.ERROR) {
      problems.add(
          "%sa stream cannot judge the rule %s, %s.".formatted(where, rule.id(), obstacle.get()));
    } else {
      warnings.add(
          "%sa stream cannot judge the rule %s, so it will have no result"
              .formatted(where, rule.id()));
    }
  }

  /** Objects to a blocking window rule whose author may believe that it keeps rows from readers. */
  private static Optional<String> tooLate(PipelineSpec stream, String subject, String wayOut) {
    return stream.stream()
        .filter(it -> it.engine().commitsUnasked() && !it.judgedAfterwards())
        .map(
            it ->
                "'runtime: %s' can judge %s only after readers see the rows. Accept that with 'stream: {window_rules: afterwards}', or %s."
                    .formatted(it.engine().runtime(), subject, wayOut));
  }

  /** Says why a stream cannot judge a rule, and what to do about it. */
  private static Optional<String> obstacle(RuleCondition rule) {
    String inBatch = "Move it to the contract of a batch job that reads this output";
    DataMetric metric = rule.needs().orElse(null);
    if (metric instanceof DataMetric.RepeatedKeys) {
      return Optional.of(
          "since uniqueness needs every row that was ever written. "
              + inBatch
              + ", or write to a table with 'mode: merge' and just these columns as its 'keys'");
    }
    if (metric instanceof DataMetric.OrphanKeys) {
      return Optional.of("since a relationship needs all the rows that it points at. " + inBatch);
    }
    if (rule instanceof RuleCondition.SqlLimit) {
      return Optional.of("since a query needs the whole output. " + inBatch);
    }
    if (rule instanceof RuleCondition.CountChange) {
      return Optional.of(
          "since it has no earlier publications to compare with. Use a rowCount rule, which counts the window's rows");
    }
    if (rule instanceof RuleCondition.ControlTotal
        || rule instanceof RuleCondition.CountsReconcile) {
      return Optional.of("since its input has no end and so no totals. " + inBatch);
    }
    if (rule instanceof RuleCondition.MaxAge) {
      return Optional.of(
          "since a stream that is stopped for being behind could never catch up. Remove it, and set 'stream.max_lag'");
    }
    if (rule instanceof RuleCondition.OtherEngine other) {
      return Optional.of(
          "which is for the engine "
              + other.engine()
              + ". If that checks it, list it under 'checked_elsewhere'");
    }
    return rule instanceof RuleCondition.NotSupported unsupported
        ? Optional.of(
            "since " + unsupported.cause() + ". Change the rule, or give it the severity warning")
        : Optional.empty();
  }

  private boolean isMergeKey(RuleCondition rule) {
    return rule instanceof RuleCondition.CountLimit counted
        && counted.metric() instanceof DataMetric.RepeatedKeys repeats
        && counted.threshold().isMetBy(0)
        && output
            .table()
            .filter(it -> it.mode() == WriteMode.MERGE)
            .map(it -> it.keys().stream().map(StreamRules::fold).collect(toSet()))
            .equals(
                Optional.of(
                    repeats.columns().stream().map(it -> fold(it.path())).collect(toSet())));
  }

  private void requireEventTime(String name, String file) {
    requireColumn("event_time", name, file);
    column(name)
        .filter(
            it ->
                it.type() == LogicalType.TIME
                    || it.type() == LogicalType.BOOLEAN
                    || it.type().isContainer())
        .ifPresent(
            it ->
                problems.add(
                    "%s: the event_time of %s is %s, which is %s. Name a timestamp, a date, or a number of milliseconds since 1970."
                        .formatted(
                            file, output.asset(), SafeText.quote(name), it.type().description())));
  }

  private void requireColumn(String key, String name, String file) {
    if (column(name).isEmpty()) {
      problems.add(
          "%s: the %s of %s is %s, and the contract has no such property. Add it, or name one that it has."
              .formatted(file, key, output.asset(), SafeText.quote(name)));
    }
  }

  private Optional<String> eventTimeName() {
    return output.streamed().flatMap(StreamSpec.StreamedOutput::eventTime);
  }

  private Optional<DataColumn> column(String name) {
    return table.topColumns().stream().filter(it -> it.name().equals(name)).findFirst();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
