package dev.penstock.quality.internal.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Rows that a database can select.
 *
 * @param from what follows FROM
 * @param label for messages
 * @param files what messages call each Parquet file, if that is what the rows are
 */
record SqlRelation(
    QueryRunner database,
    String from,
    String label,
    List<String> files,
    List<RelationField> fields) {
  /**
   * One column of the relation.
   *
   * @param name as the data has it
   * @param sql an expression for it, as SQL rules see it
   * @param compared an expression for other rules; empty if they must be left to the row engine
   * @param queryFault why no SQL rule may read it
   * @param nanoseconds present if SQL rules need more than {@code sql} to be exact
   */
  record RelationField(
      String name,
      String sql,
      Optional<String> compared,
      Optional<String> queryFault,
      Optional<NanosecondForms> nanoseconds) {
    static RelationField of(String name, String sql) {
      return new RelationField(name, sql, Optional.of(sql), Optional.empty(), Optional.empty());
    }

    /** This column in one of the forms of its {@link NanosecondForms}, if it has them. */
    RelationField as(Function<NanosecondForms, String> form) {
      return new RelationField(
          name, nanoseconds.map(form).orElse(sql), compared, queryFault, nanoseconds);
    }

    boolean isCutShort() {
      return nanoseconds.filter(forms -> !forms.magnified().equals(sql)).isPresent();
    }
  }

  List<String> names() {
    return fields.stream().map(RelationField::name).toList();
  }
}
