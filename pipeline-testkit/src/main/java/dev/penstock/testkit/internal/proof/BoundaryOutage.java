package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes one call, and every later call at the same boundary, fail in one way. */
record BoundaryOutage(BoundaryTry call, OutageKind kind, String message)
    implements LaunchInterceptor {
  enum OutageKind {
    REFUSED("is refused"),
    REPLY_LOST("loses its reply"),
    UNEXPECTED("throws an unknown exception");

    private final String phrase;

    OutageKind(String phrase) {
      this.phrase = phrase;
    }
  }

  @Override
  public void before(BoundaryTry current) throws Exception {
    if (hits(current) && kind != OutageKind.REPLY_LOST) {
      throw kind == OutageKind.REFUSED
          ? new ConnectException(message)
          : new IllegalStateException(message);
    }
  }

  @Override
  public void after(BoundaryTry current, @Nullable Object result) throws Exception {
    if (hits(current)) {
      throw new SocketTimeoutException(message);
    }
  }

  private boolean hits(BoundaryTry current) {
    return current.number() >= call.number() && current.boundary().equals(call.boundary());
  }

  @Override
  public String toString() {
    return "when " + call + " " + kind.phrase;
  }
}
