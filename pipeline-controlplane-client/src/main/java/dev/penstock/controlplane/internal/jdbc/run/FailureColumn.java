package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.store.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** A failure as JSON. Its class is text, so that one which a later version added can be read. */
record FailureColumn(String failureClass, String message, boolean retryable) {
  static Optional<String> write(Optional<StoredFailure> fault) {
    return fault.map(
        f ->
            JsonCodec.write(
                new FailureColumn(f.failureClass().name(), f.message(), f.isRetryable())));
  }

  static Optional<Failure> read(ResultSet row) throws SQLException {
    return ResultColumns.text(row, "failure")
        .map(json -> JsonCodec.read(json, FailureColumn.class).toFault());
  }

  private StoredFailure toFault() {
    FailureClass known =
        ResultColumns.known(failureClass, FailureClass.class).orElse(FailureClass.UNCLASSIFIED);
    return new StoredFailure(known, message, retryable);
  }
}
