package dev.penstock.testkit;

import dev.penstock.runtime.PipelineException;
import dev.penstock.testkit.internal.sandbox.ScriptedFaults;

/**
 * Faults for one boundary, as in {@code kit.boundary("crm").onCall(2).times(3).fail()}. Every try
 * counts as a call, a retry or a probe too, from the moment of scripting and over all launches. A
 * fault that has not fired as often as it was to fails the test at its end. Immutable.
 */
public final class FaultScript {
  private final ScriptedFaults scripts;
  private final String boundary;
  private final int first;
  private final int times;

  FaultScript(ScriptedFaults scripts, String boundary, int first, int times) {
    if (first < 1 || times < 1) {
      throw PipelineException.invalid(
          "Cannot script a fault at " + boundary + ": onCall and times must be at least 1.");
    }
    this.scripts = scripts;
    this.boundary = boundary;
    this.first = first;
    this.times = times;
  }

  /** The first call to meet the fault; by default 1. */
  public FaultScript onCall(int number) {
    return new FaultScript(scripts, boundary, number, times);
  }

  /** How many calls in a row meet it; by default 1. */
  public FaultScript times(int count) {
    return new FaultScript(scripts, boundary, first, count);
  }

  /** The call is not made, and fails as a refused connection does: {@code TRANSIENT}. */
  public void fail() {
    scripts.add(boundary, first, times, false, ScriptedFaults::connectionRefused);
  }

  /** The call is not made, and throws this, which the boundary classifies as usual. */
  public void fail(Exception fault) {
    scripts.add(boundary, first, times, false, () -> fault);
  }

  /** The call is made and succeeds, but the job sees a read timeout in place of its result. */
  public void loseReply() {
    scripts.add(boundary, first, times, true, ScriptedFaults::readTimeout);
  }
}
