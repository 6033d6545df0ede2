package dev.penstock.quality;

import dev.penstock.quality.internal.ContractEvaluator;
import dev.penstock.quality.internal.RowRules;
import dev.penstock.quality.internal.judge.RuleContext;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Sets up checks against a contract. It may be used again, but by one thread at a time. */
public final class Checker {
  private final LoadedContract schema;
  private final Map<String, Data> related = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, BigDecimal> totals = new HashMap<>();
  private final Set<String> skipped = new HashSet<>();
  private Optional<String> object = Optional.empty();
  private Optional<ZonedDateTime> end = Optional.empty();
  private LongConsumer progress = rows -> {};

  Checker(LoadedContract schema) {
    this.schema = schema;
  }

  /** Chooses the schema object that describes the data, if the contract has several. */
  public Checker object(String name) {
    object = Optional.of(name);
    return this;
  }

  /** Supplies the data that a relationship points at. Each relationship reads it once. */
  public Checker related(String object, Data data) {
    related.put(object, data);
    return this;
  }

  /** States the figure that the {@code controlTotal} rule of this name must find. */
  public Checker controlTotal(String name, BigDecimal total) {
    if (ExactNumbers.limited(total) == ParsedValue.SpecialValue.OVERSIZED) {
      throw PipelineException.invalid(
          "Cannot take a control total past the limit of " + ExactNumbers.LIMITS + ".");
    }
    totals.put(name, total);
    return this;
  }

  /**
   * Sets the time that freshness is measured against, which is now, in UTC, by default. A date
   * counts as ending in this time's zone.
   */
  public Checker asOf(ZonedDateTime time) {
    end = Optional.of(time);
    return this;
  }

  /** Leaves a rule out, such as one that only a run or another engine can evaluate. */
  public Checker skip(String id) {
    skipped.add(id);
    return this;
  }

  /** Tells the listener, on the checking thread, how many rows have been read one by one so far. */
  public Checker onProgress(LongConsumer listener) {
    progress = listener;
    return this;
  }

  /**
   * Evaluates every rule in one pass. Data that cannot be read gives results of {@link
   * CheckOutcome#ERROR} with the cause; what the job's own iterators and getters throw is passed
   * on.
   *
   * @throws PipelineException if something that was set here is not in the contract
   * @throws JobFailure if a database is out of reach, or there is no room to keep keys
   * @throws CancellationException if the thread is interrupted, which it then stays
   */
  public QualityReport check(Data data) {
    ContractTable table = table();
    ZonedDateTime time = end.orElseGet(() -> ZonedDateTime.now(ZoneOffset.UTC));
    RuleContext context =
        new RuleContext(
            Optional.empty(),
            false,
            time.toInstant(),
            time.getZone(),
            false,
            name -> Optional.ofNullable(totals.get(name)),
            Optional.empty());
    try {
      ContractReport report =
          new ContractEvaluator(table, this::find, progress)
              .run(List.of(new ContractEvaluator.DataPart(data.opener(), context)))
              .get(0);
      return new QualityReport(report.results(), report.recordCount());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The check was interrupted.");
    }
  }

  /**
   * Applies the rules that single rows can break, and sends those rows to the run's dead letters.
   */
  public RowScreen screen(Run run) {
    return new RowScreen(new RowRules(table()), run.records());
  }

  private Optional<RowSource> find(DataMetric.OrphanKeys key) {
    return key.targetNames().stream()
        .flatMap(name -> Stream.ofNullable(related.get(name)))
        .findFirst()
        .map(Data::source);
  }

  private ContractTable table() {
    String which = "Cannot tell which schema object to check. Name one of: " + schema.names() + ".";
    Optional<ContractTable> found = object.map(schema::named).orElseGet(() -> schema.tableFor(""));
    ContractTable table = found.orElseThrow(() -> PipelineException.invalid(which));
    List<String> totalNames = new ArrayList<>();
    List<String> targets = new ArrayList<>();
    for (TableRule rule : table.rules()) {
      if (rule.constraint() instanceof RuleCondition.ControlTotal total) {
        totalNames.add(total.name());
      } else if (rule.constraint().needs().orElse(null) instanceof DataMetric.OrphanKeys key) {
        targets.addAll(key.targetNames());
      }
    }
    requireKnown("rule", skipped, table.rules().stream().map(TableRule::id).toList(), false);
    requireKnown("control total", totals.keySet(), totalNames, false);
    requireKnown("relationship to", related.keySet(), targets, true);
    return table.keeping(rule -> !skipped.contains(rule.id()));
  }

  private static void requireKnown(
      String what, Set<String> given, List<String> known, boolean anyCase) {
    for (String name : given) {
      if (!known.contains(name) && !(anyCase && known.stream().anyMatch(name::equalsIgnoreCase))) {
        throw PipelineException.invalid(
            "Cannot check: the contract has no %s %s%s."
                .formatted(what, SafeText.quote(name), SpellingHint.hint(name, known)));
      }
    }
  }
}
