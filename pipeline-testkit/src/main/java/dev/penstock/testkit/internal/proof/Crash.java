package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.kit.Death;
import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Try;
import org.jspecify.annotations.Nullable;

/** Kills the worker just before a try, or once it has been made. */
record Crash(Try call, boolean afterwards) implements Interference {
  @Override
  public void before(Try current) {
    if (!afterwards && current.number() == call.number()) {
      throw new Death();
    }
  }

  @Override
  public void after(Try current, @Nullable Object result) {
    failed(current);
  }

  @Override
  public void failed(Try current) {
    if (afterwards && current.number() == call.number()) {
      throw new Death();
    }
  }

  @Override
  public String toString() {
    return "with a crash " + (afterwards ? "after" : "before") + " " + call;
  }
}
