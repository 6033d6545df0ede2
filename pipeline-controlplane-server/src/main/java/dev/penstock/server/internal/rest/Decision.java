package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Visit;

/** One of the two {@link Decisions}. */
interface Decision {
  Approval make(Visit visit, String id, String reason);

  /** For a run or a backfill that exists. */
  default Approval onSubject(Given given, String id) {
    if (given.store().approvals().find(id).isEmpty()) {
      throw given.refuse(
          409,
          "%s has asked for no approval. %s/approvals lists what waits for one."
              .formatted(SafeText.quote(id), Endpoint.ROOT));
    }
    return make(given.visit(), id, given.get(Field.REASON));
  }
}
