package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.store.Failure;
import java.util.Optional;

/** A failure as JSON. Its class is text, so that one which a later version added can be read. */
record StoredFault(String failureClass, String message, boolean retryable) {
  static Optional<String> write(Optional<Fault> fault) {
    return fault.map(
        f -> Json.write(new StoredFault(f.failureClass().name(), f.message(), f.isRetryable())));
  }

  static Optional<Failure> read(Row row) {
    return Columns.text(row, "failure").map(json -> Json.read(json, StoredFault.class).toFault());
  }

  private Fault toFault() {
    FailureClass known =
        Columns.known(failureClass, FailureClass.class).orElse(FailureClass.UNCLASSIFIED);
    return new Fault(known, message, retryable);
  }
}
