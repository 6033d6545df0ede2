package dev.penstock.controlplane.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** One statement, for any number of rows. */
public final class Batch extends Sql<Batch> {
  private final List<Bound> rows = new ArrayList<>();

  Batch(Channel channel, String sql) {
    super(channel, sql);
  }

  /** Takes the values that are bound now as one row. */
  public void add() {
    rows.add(bound());
  }

  public void execute() {
    if (!rows.isEmpty()) {
      channel.batch(rows);
    }
  }

  @Override
  Batch self() {
    return this;
  }
}
