package dev.penstock.controlplane.internal.calls;

import java.util.Optional;

/** A client's first call. */
public interface GreetingCalls {
  /**
   * Refuses if the store serves another environment, or has a format that the client cannot follow.
   *
   * @param format the latest that the client knows; clients of format 1 send none
   */
  ServerGreeting hello(Optional<String> environment, Optional<Integer> format);

  /**
   * Says which store has answered, and which actor the caller's token stands for.
   *
   * @param format the latest that the server knows; servers of format 1 send none
   */
  record ServerGreeting(
      String storeId, Optional<String> environment, String actor, Optional<Integer> format) {}
}
