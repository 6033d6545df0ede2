package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.controlplane.internal.jdbc.status.RunInputs.PinnedVersion;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds out whether a run is stale: one of its inputs has changed, or was made by a stale run. Each
 * run is judged once. The search keeps its own stack, since a chain of runs can be very long.
 */
final class StalenessCheck {
  /** A change upstream, and the input that leads to it, unless that input itself changed. */
  private record StaleCause(String change, Optional<AssetSlot> through) {
    String text() {
      return "its input " + through.map(slot -> slot + " is stale, since ").orElse("") + change;
    }
  }

  /** A run on the stack, and the index of the pin to look at next. */
  private record StackFrame(String runId, int pin) {}

  private final Function<String, RunInputs> inputsOfRun;
  private final int maxDepth;
  private final Map<String, Optional<StaleCause>> causes = new HashMap<>();

  StalenessCheck(Function<String, RunInputs> inputsOfRun) {
    this(inputsOfRun, Integer.MAX_VALUE);
  }

  StalenessCheck(Function<String, RunInputs> inputsOfRun, int maxDepth) {
    this.inputsOfRun = inputsOfRun;
    this.maxDepth = maxDepth;
  }

  /** Why the run's output no longer matches its inputs, if it does not. */
  Optional<String> of(String runId) {
    Deque<StackFrame> stack = new ArrayDeque<>();
    enter(runId, stack);
    while (!stack.isEmpty()) {
      StackFrame frame = stack.pop();
      List<PinnedVersion> pins = inputsOfRun.apply(frame.runId()).pins();
      if (frame.pin() == pins.size()) {
        continue;
      }
      PinnedVersion pin = pins.get(frame.pin());
      Optional<StaleCause> upstream = pin.runId().flatMap(this::known);
      if (pin.runId().filter(producer -> !causes.containsKey(producer)).isPresent()) {
        stack.push(frame);
        enter(pin.runId().get(), stack);
      } else if (upstream.isPresent()) {
        StaleCause cause = new StaleCause(upstream.get().change(), Optional.of(pin.slot()));
        causes.put(frame.runId(), Optional.of(cause));
      } else {
        stack.push(new StackFrame(frame.runId(), frame.pin() + 1));
      }
    }
    return known(runId).map(StaleCause::text);
  }

  private Optional<StaleCause> known(String runId) {
    return causes.getOrDefault(runId, Optional.empty());
  }

  private void enter(String runId, Deque<StackFrame> stack) {
    if (!causes.containsKey(runId)) {
      Optional<String> change = inputsOfRun.apply(runId).change();
      causes.put(runId, change.map(text -> new StaleCause(text, Optional.empty())));
      if (change.isEmpty() && stack.size() < maxDepth) {
        stack.push(new StackFrame(runId, 0));
      }
    }
  }
}
