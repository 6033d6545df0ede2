package dev.penstock.testkit.internal.sandbox;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The faults that a test has scripted. */
public final class ScriptedFaults implements LaunchInterceptor {
  private final List<ScriptedFault> scripts = new ArrayList<>();
  private final Set<String> seen = new TreeSet<>();
  private final Map<BoundaryTry, ScriptedFault> losing = new HashMap<>();

  /** Adds a fault for tries from the {@code first}, counted from now. */
  public synchronized void add(
      String boundary, int first, int times, boolean afterLanding, Supplier<Exception> fault) {
    scripts.add(new ScriptedFault(boundary, first, times, afterLanding, fault));
  }

  /** What a client throws when it cannot connect. */
  public static Exception connectionRefused() {
    return new ConnectException("Connection refused, by the test");
  }

  /** What a client throws when no reply comes. */
  public static Exception readTimeout() {
    return new SocketTimeoutException("Read timed out, by the test");
  }

  @Override
  public synchronized void before(BoundaryTry call) throws Exception {
    seen.add(call.boundary());
    ScriptedFault due = null;
    for (ScriptedFault script : scripts) {
      if (script.boundary.equals(call.boundary()) && script.counts() && due == null) {
        due = script;
      }
    }
    if (due != null && due.afterLanding) {
      losing.put(call, due);
    } else if (due != null) {
      throw due.fire();
    }
  }

  @Override
  public synchronized void after(BoundaryTry call, @Nullable Object result) throws Exception {
    ScriptedFault due = losing.remove(call);
    if (due != null && due.fired < due.times) {
      throw due.fire();
    }
  }

  @Override
  public synchronized void failed(BoundaryTry call) {
    losing.remove(call);
  }

  /** Fails unless every fault has fired as often as it was to. */
  public synchronized void verify() {
    String unfired =
        scripts.stream()
            .filter(script -> script.fired < script.times)
            .map(this::explain)
            .collect(joining("\n"));
    if (!unfired.isEmpty()) {
      throw new AssertionError(unfired);
    }
  }

  private String explain(ScriptedFault script) {
    String cause =
        script.tries > 0 || seen.contains(script.boundary)
            ? "the boundary got " + SafeText.count(script.tries, "call") + " after it was scripted"
            : "no call went through a boundary of that name"
                + SpellingHint.hint(script.boundary, seen);
    return "The fault scripted at %s from call %s fired %s of %s: %s."
        .formatted(
            script.boundary,
            script.first,
            script.fired,
            SafeText.count(script.times, "time"),
            cause);
  }

  private static final class ScriptedFault {
    final String boundary;
    final int first;
    final int times;
    final boolean afterLanding;
    final Supplier<Exception> fault;
    int tries;
    int fired;

    ScriptedFault(
        String boundary, int first, int times, boolean afterLanding, Supplier<Exception> fault) {
      this.boundary = boundary;
      this.first = first;
      this.times = times;
      this.afterLanding = afterLanding;
      this.fault = fault;
    }

    /** Counts a try, and says whether it is to fail. */
    boolean counts() {
      return ++tries >= first && fired < times;
    }

    Exception fire() {
      fired++;
      return fault.get();
    }
  }
}
