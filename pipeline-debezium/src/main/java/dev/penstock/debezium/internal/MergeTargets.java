package dev.penstock.debezium.internal;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The tables that a stream merges into. A new snapshot does not name the rows that are gone, so
 * they would stay there.
 */
final class MergeTargets {
  /** In a restore point, it says that the tables have yet to be found empty. */
  static final String UNCHECKED = "must_be_empty";

  private MergeTargets() {}

  static void requireEmpty(RunServices run) {
    for (OutputSpec output : run.spec().outputs()) {
      if (output.isTopic() || output.table().filter(it -> it.mode() == WriteMode.MERGE).isEmpty()) {
        continue;
      }
      String cannot = "Cannot take a new snapshot for " + run.spec().pipelineId() + ": ";
      try (Connection connection =
          run.stream()
              .plugins()
              .connections()
              .get(output.connection().orElseThrow())
              .getConnection()) {
        String table =
            SourceDatabase.query(
                    connection,
                    "SELECT ?::regclass::text",
                    row -> row.getString(1),
                    output.location().orElseThrow())
                .get(0);
        if (!SourceDatabase.query(connection, "SELECT FROM " + table + " LIMIT 1", row -> true)
            .isEmpty()) {
          throw new JobFailure(
              FailureClass.CONFIG_OR_BUG,
              cannot
                  + "%s has rows, and those that the source has deleted since would stay for good. Run 'TRUNCATE %1$s', and launch the stream again."
                      .formatted(table));
        }
      } catch (SQLException e) {
        throw new JobFailure(
            SourceDatabase.classOf(String.valueOf(e.getSQLState())),
            cannot
                + "%s cannot be read (SQLSTATE %s). Check its connection, and that the role may select from it."
                    .formatted(output.asset(), e.getSQLState()));
      }
    }
  }
}
