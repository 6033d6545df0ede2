package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Try;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** One way for a call, and all that follow it at the same boundary, to fail. */
record Outage(Try call, Kind kind, String message) implements Interference {
  enum Kind {
    REFUSED("is refused"),
    REPLY_LOST("loses its reply"),
    UNEXPECTED("throws an unknown exception");

    private final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }
  }

  @Override
  public void before(Try current) throws Exception {
    if (hits(current) && kind != Kind.REPLY_LOST) {
      throw kind == Kind.REFUSED
          ? new ConnectException(message)
          : new IllegalStateException(message);
    }
  }

  @Override
  public void after(Try current, @Nullable Object result) throws Exception {
    if (hits(current)) {
      throw new SocketTimeoutException(message);
    }
  }

  private boolean hits(Try current) {
    return current.number() >= call.number() && current.boundary().equals(call.boundary());
  }

  @Override
  public String toString() {
    return "when " + call + " " + kind.phrase;
  }
}
