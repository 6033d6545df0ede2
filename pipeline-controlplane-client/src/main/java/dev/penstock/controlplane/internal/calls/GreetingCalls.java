package dev.penstock.controlplane.internal.calls;

import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import java.util.Optional;

/** A client's first call. */
public interface GreetingCalls {
  /**
   * Refuses if the store serves another environment, or has a format that the client cannot follow.
   *
   * @param format the latest that the client knows; clients of format 1 send none
   */
  ServerGreeting hello(Optional<String> environment, Optional<Integer> format);

  /** The format that this version knows. */
  Optional<Integer> FORMAT = Optional.of(StoreSchema.CURRENT.scripts().size());

  /** Which store has answered, and who it takes the caller for. */
  record ServerGreeting(String storeId, Optional<String> environment, String actor) {}
}
