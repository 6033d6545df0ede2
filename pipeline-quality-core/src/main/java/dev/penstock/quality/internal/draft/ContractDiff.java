package dev.penstock.quality.internal.draft;

import dev.penstock.quality.internal.draft.ContractChange.Kind;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.DataMetric.BadValues;
import dev.penstock.quality.internal.model.LoadedContract;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.model.ValueRule.OfType;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.runtime.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares what two contracts demand. Descriptions, and the order of things, make no difference.
 */
public final class ContractDiff {
  private final List<ContractChange> changes = new ArrayList<>();
  private final ContractTable before;
  private final ContractTable after;

  /** The paths of columns whose change is reported, so that their rules need not be compared. */
  private final Set<String> settled = new HashSet<>();

  private ContractDiff(ContractTable before, ContractTable after) {
    this.before = before;
    this.after = after;
  }

  /** The changes, gravest first. */
  public static List<ContractChange> between(LoadedContract old, LoadedContract next) {
    List<ContractChange> changes = new ArrayList<>();
    for (ContractTable table : old.tables()) {
      ContractChange gone =
          new ContractChange(Kind.BREAKING, table.name(), "", "the object is gone");
      Optional<ContractTable> same = next.named(table.name());
      changes.addAll(same.map(it -> new ContractDiff(table, it).compare()).orElse(List.of(gone)));
    }
    next.tables().stream()
        .filter(table -> old.tables().stream().noneMatch(known -> table.isNamed(known.name())))
        .forEach(
            table ->
                changes.add(new ContractChange(Kind.SAFE, table.name(), "", "the object is new")));
    changes.sort(Comparator.comparing(ContractChange::kind));
    return changes;
  }

  private List<ContractChange> compare() {
    if (!before.physicalName().equals(after.physicalName())) {
      note(
          Kind.BREAKING,
          "",
          "its physical name was " + before.physicalName() + " and is " + after.physicalName());
    }
    Map<String, DataColumn> added = new LinkedHashMap<>();
    after.columns().forEach(column -> added.putIfAbsent(column.path(), column));
    before.columns().forEach(column -> compare(column, added.remove(column.path())));
    for (DataColumn column : added.values()) {
      if (!isSettled(column)) {
        boolean required = after.rules().stream().anyMatch(rule -> rule.isRequired(column));
        boolean top = column.parent().isEmpty();
        note(
            required || top ? Kind.STRICTER : Kind.SAFE,
            column.path(),
            "the property is new"
                + (required ? ", and required" : top ? ", and the data must have its column" : ""));
      }
      settled.add(column.path());
    }
    compareRules();
    return changes;
  }

  private void compare(DataColumn old, @Nullable DataColumn next) {
    if (isSettled(old)) {
      return;
    }
    if (next != null && before.sensitive().contains(old) != after.sensitive().contains(next)) {
      boolean classified = after.sensitive().contains(next);
      note(
          classified ? Kind.STRICTER : Kind.BREAKING,
          old.path(),
          classified ? "it is now classified" : "it is no longer classified");
    }
    if (next == null) {
      note(Kind.BREAKING, old.path(), "the property is gone");
      settled.add(old.path());
    } else if (old.type() != next.type()) {
      boolean narrower =
          old.type() == LogicalType.ANY
              || (old.type() == LogicalType.NUMBER && next.type() == LogicalType.INTEGER);
      note(
          narrower ? Kind.STRICTER : Kind.BREAKING,
          old.path(),
          "its type was " + old.type().word() + " and is " + next.type().word());
      if (!narrower) {
        settled.add(old.path());
      }
    } else if (onlyStatesIso(old.spelling(), next.spelling())) {
      note(Kind.STRICTER, old.path(), "its values must now be in ISO 8601");
      comparePhysicalTypes(old, next);
    } else if (!old.spelling().equals(next.spelling())) {
      note(Kind.BREAKING, old.path(), "its format or time zone has changed");
      settled.add(old.path());
    } else {
      comparePhysicalTypes(old, next);
    }
  }

  private static boolean onlyStatesIso(TimeSpelling old, TimeSpelling next) {
    return next.isoStated()
        && old.equals(new TimeSpelling(next.format(), next.zoned(), next.zone()));
  }

  private void comparePhysicalTypes(DataColumn old, DataColumn next) {
    String was = before.physicalTypes().get(old);
    String is = after.physicalTypes().get(next);
    if (was != null && is != null && !was.replace(" ", "").equalsIgnoreCase(is.replace(" ", ""))) {
      note(Kind.BREAKING, old.path(), "its physical type was " + was + " and is " + is);
    }
  }

  private void compareRules() {
    List<TableRule> old = open(before);
    List<TableRule> next = open(after);
    // A rule that has only a new id, as when one is put in above it, is the same rule.
    for (BiPredicate<TableRule, TableRule> isSame :
        List.<BiPredicate<TableRule, TableRule>>of(
            (left, right) ->
                left.severity() == right.severity()
                    && RuleImplication.same(left.constraint(), right.constraint()),
            (left, right) -> RuleImplication.same(left.constraint(), right.constraint()),
            (left, right) -> left.id().equals(right.id()),
            (left, right) ->
                RuleImplication.implies(left.constraint(), right.constraint())
                    || RuleImplication.implies(right.constraint(), left.constraint()))) {
      for (TableRule rule : List.copyOf(old)) {
        TableRule other =
            next.stream().filter(it -> isSame.test(rule, it)).findFirst().orElse(null);
        if (other != null) {
          old.remove(rule);
          next.remove(other);
          compare(rule, other);
        }
      }
    }
    old.forEach(rule -> note(blocking(rule, Kind.BREAKING), rule.id(), "the rule is gone"));
    next.forEach(rule -> note(blocking(rule, Kind.STRICTER), rule.id(), "the rule is new"));
  }

  private void compare(TableRule old, TableRule next) {
    boolean kept = RuleImplication.implies(next.constraint(), old.constraint());
    boolean met = RuleImplication.implies(old.constraint(), next.constraint());
    List<String> differences = new ArrayList<>();
    if (!kept || !met) {
      differences.add(
          (kept
                  ? "the rule demands more"
                  : met ? "the rule demands less" : "the rule demands something else")
              + RuleImplication.contrast(old.constraint(), next.constraint()));
    }
    if (old.severity() != next.severity()) {
      differences.add(
          ("its severity was " + old.severity() + " and is " + next.severity())
              .toLowerCase(Locale.ROOT));
    }
    boolean blocked = old.severity() == Severity.ERROR;
    boolean blocks = next.severity() == Severity.ERROR;
    if (!differences.isEmpty()) {
      note(
          blocked && !(blocks && kept)
              ? Kind.BREAKING
              : blocks && !(blocked && met) ? Kind.STRICTER : Kind.SAFE,
          next.id(),
          String.join("; ", differences));
    }
  }

  /** The rules that no column's change accounts for, including every rule on several columns. */
  private List<TableRule> open(ContractTable table) {
    List<TableRule> open = new ArrayList<>();
    for (TableRule rule : table.rules()) {
      DataMetric metric = rule.constraint().needs().orElse(null);
      List<DataColumn> columns = metric == null ? List.of() : metric.columns();
      boolean onlyType =
          metric instanceof BadValues it && it.demands().equals(List.of(new OfType()));
      if (!onlyType && !(columns.size() == 1 && isSettled(columns.get(0)))) {
        open.add(rule);
      }
    }
    return open;
  }

  private boolean isSettled(DataColumn column) {
    return settled.contains(column.path()) || column.parent().filter(this::isSettled).isPresent();
  }

  /** A change to a rule that does not block is always safe. */
  private static Kind blocking(TableRule rule, Kind kind) {
    return rule.severity() == Severity.ERROR ? kind : Kind.SAFE;
  }

  private void note(Kind kind, String subject, String message) {
    changes.add(new ContractChange(kind, before.name(), subject, message));
  }
}
