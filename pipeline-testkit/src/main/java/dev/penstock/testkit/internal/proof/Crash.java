package dev.penstock.testkit.internal.proof;

import dev.penstock.testkit.internal.kit.Death;
import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Step;
import dev.penstock.testkit.internal.kit.Try;
import org.jspecify.annotations.Nullable;

/** Kills the worker at one point. */
sealed interface Crash extends Interference {
  /** Where a launch has to get to for it. */
  String place();

  /** Just before a try, or once it has been made. */
  record AtCall(Try call, boolean afterwards) implements Crash {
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
    public String place() {
      return call.toString();
    }

    @Override
    public String toString() {
      return "with a crash " + (afterwards ? "after" : "before") + " " + call;
    }
  }

  /** Once the job has returned. */
  record AtStep(Step step) implements Crash {
    @Override
    public void at(Step current) {
      if (current == step) {
        throw new Death();
      }
    }

    @Override
    public String place() {
      return "its publication";
    }

    @Override
    public String toString() {
      return "with a crash " + step.phrase();
    }
  }
}
