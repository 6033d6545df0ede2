package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.controlplane.internal.sql.Sql;
import dev.penstock.controlplane.internal.sql.Update;
import java.util.Collections;
import java.util.List;

/** Statements in which {@code %s} stands for some ids, which are their first parameters. */
public final class IdListStatements {
  private IdListStatements() {}

  public static Query query(StoreTx tx, String sql, List<String> ids) {
    return bind(tx.query(marked(sql, ids)), ids);
  }

  /** See {@link StoreTx#lockFreeRows}. */
  public static Query lockFreeRows(StoreTx tx, String sql, List<String> ids) {
    return bind(tx.lockFreeRows(marked(sql, ids)), ids);
  }

  public static Update update(StoreTx tx, String sql, List<String> ids) {
    return bind(tx.update(marked(sql, ids)), ids);
  }

  private static String marked(String sql, List<String> ids) {
    return sql.formatted(String.join(",", Collections.nCopies(ids.size(), "?")));
  }

  private static <S extends Sql<S>> S bind(S statement, List<String> ids) {
    for (int i = 0; i < ids.size(); i++) {
      statement.bind(i, ids.get(i));
    }
    return statement;
  }
}
