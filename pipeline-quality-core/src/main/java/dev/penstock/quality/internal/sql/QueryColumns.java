package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The columns as an SQL rule sees them in DuckDB. One that DuckDB would misread, or take for
 * another, fails the queries that use it and no others.
 */
final class QueryColumns {
  private static final String FAULT = "penstock_fault_";
  private static final Pattern RAISED =
      Pattern.compile("^Invalid Input Error: (" + FAULT + "\\d+)$");

  private final List<SqlRelation.RelationField> fields;
  private final List<String> selected = new ArrayList<>();
  private final Map<Integer, String> aliases = new HashMap<>();
  private final Map<String, String> faults = new HashMap<>();

  QueryColumns(List<SqlRelation.RelationField> fields) {
    this.fields = fields;
    Map<String, List<Integer>> alike = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      alike.computeIfAbsent(EngineDialect.foldCase(nameAt(i)), unused -> new ArrayList<>()).add(i);
    }
    alike.values().forEach(this::add);
  }

  String selectList() {
    return selected.isEmpty() ? "*" : String.join(", ", selected);
  }

  /** The name that selects just this column. A column with no name gets one, as SQL needs it. */
  String nameAt(int position) {
    String name = fields.get(position).name();
    return aliases.getOrDefault(position, name.isEmpty() ? "C" + position : name);
  }

  /** Why a query failed, if it was for using such a column. */
  Optional<String> cause(SQLException e) {
    Matcher raised = RAISED.matcher(String.valueOf(e.getMessage()));
    return raised.find() ? Optional.ofNullable(faults.get(raised.group(1))) : Optional.empty();
  }

  /** Adds the columns at these positions, whose names DuckDB takes to be the same. */
  private void add(List<Integer> twins) {
    if (twins.size() > 1) {
      String cause =
          "DuckDB does not tell the columns %s apart; put the rule under the property, and write {property}"
              .formatted(twins.stream().map(this::nameAt).collect(joining(" and ")));
      select(twins.get(0), Optional.of(cause));
      twins.forEach(position -> aliases.put(position, "penstock_column_" + position));
    }
    twins.forEach(position -> select(position, fields.get(position).queryFault()));
  }

  private void select(int position, Optional<String> fault) {
    String sql = fields.get(position).sql();
    if (fault.isPresent()) {
      String error = FAULT + faults.size();
      faults.put(error, fault.get());
      // The call of random keeps DuckDB from raising the error while it plans.
      sql = "CASE WHEN random() < 2 THEN error('" + error + "') ELSE " + sql + " END";
    }
    selected.add(sql + " AS " + EngineDialect.quote(nameAt(position)));
  }
}
