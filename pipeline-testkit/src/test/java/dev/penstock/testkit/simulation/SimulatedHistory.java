package dev.penstock.testkit.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What one seed stands for. A step that makes no sense when its turn comes is skipped.
 *
 * @param pooled whether all its pipelines share a pool, which has one place at first
 */
record SimulatedHistory(
    OutputKind kind, boolean keepsOneVersion, boolean pooled, List<HistoryStep> steps) {
  String definition(String pipeline, int stage) {
    return kind.definition(pipeline, stage, keepsOneVersion, pooled);
  }

  /** Removes steps and twists for as long as what is left still fails. */
  SimulatedHistory shrink(Predicate<SimulatedHistory> fails) {
    SimulatedHistory smallest = this;
    while (true) {
      Optional<SimulatedHistory> smaller = smallest.simpler().stream().filter(fails).findFirst();
      if (smaller.isEmpty()) {
        return smallest;
      }
      smallest = smaller.get();
    }
  }

  private List<SimulatedHistory> simpler() {
    List<SimulatedHistory> simpler = new ArrayList<>();
    for (int size : new int[] {4, 2, 1}) {
      for (int end = steps.size(); end >= size; end--) {
        simpler.add(replace(end - size, end, List.of()));
      }
    }
    for (int i = 0; i < steps.size(); i++) {
      for (HistoryStep plainer : plainer(steps.get(i))) {
        simpler.add(replace(i, i + 1, List.of(plainer)));
      }
    }
    for (LaunchRequest request : steps.stream().map(HistoryStep::request).distinct().toList()) {
      LaunchRequest day = new LaunchRequest(request.last(), request.last(), "", false);
      if (request.isDated() && !day.equals(request)) {
        simpler.add(
            new SimulatedHistory(
                kind,
                keepsOneVersion,
                pooled,
                steps.stream().map(s -> s.request().equals(request) ? s.with(day) : s).toList()));
      }
    }
    if (keepsOneVersion) {
      simpler.add(new SimulatedHistory(kind, false, pooled, steps));
    }
    if (pooled) {
      simpler.add(new SimulatedHistory(kind, keepsOneVersion, false, steps));
    }
    return simpler;
  }

  private static List<HistoryStep> plainer(HistoryStep step) {
    List<HistoryStep> plainer = new ArrayList<>();
    step.twists().forEach(twist -> plainer.add(step.without(twist)));
    step.meanwhile()
        .ifPresent(inner -> plainer.addAll(List.of(step.during(Optional.empty()), inner)));
    return plainer;
  }

  private SimulatedHistory replace(int from, int to, List<HistoryStep> others) {
    List<HistoryStep> changed = new ArrayList<>(steps.subList(0, from));
    changed.addAll(others);
    changed.addAll(steps.subList(to, steps.size()));
    return new SimulatedHistory(kind, keepsOneVersion, pooled, changed);
  }
}
