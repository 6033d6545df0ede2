package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.store.Failure;
import java.util.Optional;

/** A failure as JSON. Its class is text, so that one which a later version added can be read. */
record FailureColumn(String failureClass, String message, boolean retryable) {
  static Optional<String> write(Optional<Fault> fault) {
    return fault.map(
        f -> Json.write(new FailureColumn(f.failureClass().name(), f.message(), f.isRetryable())));
  }

  static Optional<Failure> read(Row row) {
    return ResultColumns.text(row, "failure").map(json -> Json.read(json, FailureColumn.class).toFault());
  }

  private Fault toFault() {
    FailureClass known =
        ResultColumns.known(failureClass, FailureClass.class).orElse(FailureClass.UNCLASSIFIED);
    return new Fault(known, message, retryable);
  }
}
