package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.model.BoundSide;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.pattern.SqlRegex;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns demands on one column into an SQL condition that holds for the rows that break them. */
public final class SqlConditions {
  /** The condition for demands that the column's type already meets. */
  public static final String NEVER = "FALSE";

  private final SqlColumn sql;
  private final DataColumn column;
  private final String name;
  private final boolean natural;
  private final boolean text;

  public SqlConditions(SqlColumn sql, DataColumn column) {
    this.sql = sql;
    this.column = column;
    name = sql.sql();
    natural = sql.isNaturalFor(column);
    text = natural && sql.kind() == SqlColumn.Kind.TEXT;
  }

  /** A condition for the rows that break a demand; empty unless it agrees with the row engine. */
  public Optional<String> breaking(List<ValueRule> demands) {
    List<String> each = demands.stream().flatMap(demand -> breaking(demand).stream()).toList();
    if (each.size() < demands.size()) {
      return Optional.empty();
    }
    return Optional.of(
        each.stream().allMatch(NEVER::equals) ? NEVER : "(" + String.join(" OR ", each) + ")");
  }

  /** A condition for the values above an aggregate's ceiling; empty as for {@link #breaking}. */
  public Optional<String> above(DataMetric.MinMaxSum metric) {
    return breaking(metric.ceiling().stream().map(ValueRule.class::cast).toList());
  }

  private Optional<String> breaking(ValueRule demand) {
    if (demand instanceof ValueRule.NotNull) {
      // IS NULL also holds for a composite value whose fields are all null.
      return Optional.of(name + " IS NOT DISTINCT FROM NULL");
    }
    if (demand instanceof ValueRule.OfType) {
      return otherType();
    }
    if (demand instanceof ValueRule.ValueBound within && natural) {
      return beyond(within.bound(), within.limit());
    }
    if (demand instanceof ValueRule.SizeBound size && text) {
      String side = size.bound() == BoundSide.MINIMUM ? " < " : " > ";
      return Optional.of("length(" + name + ")" + side + size.limit());
    }
    // Nothing would stop a pattern that runs away in Spark.
    if (demand instanceof ValueRule.MatchesPattern matches
        && text
        && sql.dialect() != EngineDialect.SPARK) {
      return (sql.dialect() == EngineDialect.POSTGRESQL ? SqlRegex.POSTGRESQL : SqlRegex.RE2)
          .translate(matches.pattern())
          .flatMap(sql.dialect()::text)
          .map(it -> "NOT " + sql.dialect().matches(name, it));
    }
    if (demand instanceof ValueRule.InList listed) {
      return literals(listed.values()).map(values -> listed(values, listed.wanted()));
    }
    if (demand instanceof ValueRule.MultipleOf multiple
        && natural
        && sql.kind() == SqlColumn.Kind.INTEGER) {
      return sql.nearest(multiple.divisor())
          .filter(it -> it.tie() == 0)
          .map(it -> name + " % " + it.sql() + " <> 0");
    }
    if (demand instanceof ValueRule.FitsFloat fits
        && natural
        && sql.kind() != SqlColumn.Kind.DECIMAL) {
      return fits.bits() == Double.SIZE || sql.kind() != SqlColumn.Kind.DOUBLE
          ? Optional.of(NEVER)
          : Optional.empty();
    }
    return demand instanceof ValueRule.InPartition partition
        ? outside(partition.span())
        : Optional.empty();
  }

  private Optional<String> otherType() {
    if (natural && column.type() == LogicalType.INTEGER && sql.kind() != SqlColumn.Kind.INTEGER) {
      return Optional.of(sql.dialect().hasFraction(name) + " OR " + sql.isNotFinite());
    }
    return natural || (column.type() == LogicalType.STRING && sql.kind() != SqlColumn.Kind.OTHER)
        ? Optional.of(NEVER)
        : Optional.empty();
  }

  private Optional<String> beyond(BoundSide bound, BigDecimal limit) {
    String beyond = name + (bound.allows(1) ? " <" : " >");
    String orNan = " OR " + sql.isNan();
    return sql.nearest(limit)
        .map(it -> beyond + (bound.allows(it.tie()) ? " " : "= ") + it.sql() + orNan);
  }

  private Optional<List<String>> literals(Set<String> values) {
    if (text) {
      // A value with no literal can be left out only on PostgreSQL, where no cell can hold it.
      if (sql.dialect() != EngineDialect.POSTGRESQL
          && values.stream().anyMatch(value -> value.contains("\0"))) {
        return Optional.empty();
      }
      return Optional.of(
          values.stream()
              .map(sql::compared)
              .flatMap(value -> sql.dialect().text(value).stream())
              .toList());
    }
    if (sql.kind() == SqlColumn.Kind.UUID
        || !(natural || (column.type().isTextual() && sql.kind() == SqlColumn.Kind.INTEGER))) {
      return Optional.empty();
    }
    List<String> literals = new ArrayList<>();
    for (ParsedValue value : ValueReader.ofListed(column.type(), column.spelling(), values)) {
      Optional<SqlColumn.NearestLiteral> nearest =
          value instanceof ParsedValue.ExactValue exact
              ? sql.nearest(exact.number())
              : Optional.empty();
      if (nearest.isEmpty()) {
        return Optional.empty();
      }
      nearest.filter(it -> it.tie() == 0).ifPresent(it -> literals.add(it.sql()));
    }
    return Optional.of(literals);
  }

  private String listed(List<String> literals, boolean wanted) {
    if (literals.isEmpty()) {
      return wanted ? name + " IS NOT NULL" : NEVER;
    }
    return name + (wanted ? " NOT IN (" : " IN (") + String.join(", ", literals) + ")";
  }

  /** A condition for the rows outside a partition; empty unless the partition is one day. */
  private Optional<String> outside(PartitionSpan span) {
    LocalDate day = span.interval().start().atZone(span.zone()).toLocalDate();
    boolean dates = sql.kind() == SqlColumn.Kind.DATE && (natural || column.type().isTextual());
    return dates && span.contains(day) && !span.contains(day.plusDays(1))
        ? sql.nearest(BigDecimal.valueOf(day.toEpochDay()))
            .map(it -> name + " IS DISTINCT FROM " + it.sql())
        : Optional.empty();
  }
}
