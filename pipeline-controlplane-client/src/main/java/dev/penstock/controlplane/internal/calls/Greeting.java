package dev.penstock.controlplane.internal.calls;

import java.util.Optional;

/** A client's first call. */
public interface Greeting {
  /** Refuses if the store serves another environment. */
  Hello hello(Optional<String> environment);

  /** Which store has answered, and who it takes the caller for. */
  record Hello(String storeId, Optional<String> environment, String actor) {}
}
