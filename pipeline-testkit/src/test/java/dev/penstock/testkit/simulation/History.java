package dev.penstock.testkit.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What one seed stands for. A step that makes no sense when its turn comes is skipped. */
record History(Kind kind, boolean keepsOneVersion, List<Step> steps) {
  /** Removes steps and twists for as long as what is left still fails. */
  History shrink(Predicate<History> fails) {
    History smallest = this;
    while (true) {
      Optional<History> smaller = smallest.simpler().stream().filter(fails).findFirst();
      if (smaller.isEmpty()) {
        return smallest;
      }
      smallest = smaller.get();
    }
  }

  private List<History> simpler() {
    List<History> simpler = new ArrayList<>();
    for (int size : new int[] {4, 2, 1}) {
      for (int end = steps.size(); end >= size; end--) {
        simpler.add(replace(end - size, end, List.of()));
      }
    }
    for (int i = 0; i < steps.size(); i++) {
      for (Step plainer : plainer(steps.get(i))) {
        simpler.add(replace(i, i + 1, List.of(plainer)));
      }
    }
    for (Request request : steps.stream().map(Step::request).distinct().toList()) {
      Request day = new Request(request.last(), request.last(), "", false);
      if (request.isDated() && !day.equals(request)) {
        simpler.add(
            new History(
                kind,
                keepsOneVersion,
                steps.stream().map(s -> s.request().equals(request) ? s.with(day) : s).toList()));
      }
    }
    if (keepsOneVersion) {
      simpler.add(new History(kind, false, steps));
    }
    return simpler;
  }

  private static List<Step> plainer(Step step) {
    List<Step> plainer = new ArrayList<>();
    step.twists().forEach(twist -> plainer.add(step.without(twist)));
    step.meanwhile()
        .ifPresent(inner -> plainer.addAll(List.of(step.during(Optional.empty()), inner)));
    return plainer;
  }

  private History replace(int from, int to, List<Step> others) {
    List<Step> changed = new ArrayList<>(steps.subList(0, from));
    changed.addAll(others);
    changed.addAll(steps.subList(to, steps.size()));
    return new History(kind, keepsOneVersion, changed);
  }
}
