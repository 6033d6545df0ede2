package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.ModelStore.Decision;
import dev.penstock.testkit.simulation.ModelStore.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the model's folders or table show to readers. A restore does not touch it. */
final class ModelLocation {
  final Map<Slot, Decision> shown = new HashMap<>();
  private final OutputKind kind;

  ModelLocation(OutputKind kind) {
    this.kind = kind;
  }

  /** Shows each unshown decision that is chosen, and forgets the earlier ones of its slot. */
  void show(ModelStore store, Predicate<Decision> chosen) {
    for (Decision decision : store.unshown.stream().filter(chosen).toList()) {
      shown.put(decision.slot(), decision);
      store.unshown.removeIf(
          each -> each.slot().equals(decision.slot()) && each.marker() <= decision.marker());
    }
  }

  /** Any process may finish what a crash left, at any time, so readers say how far that has got. */
  void catchUp(ModelStore store, Map<Slot, List<String>> seen) {
    show(
        store,
        decision ->
            isNoticeable(decision)
                && lines(decision).equals(seen.getOrDefault(decision.slot(), List.of())));
  }

  boolean isNoticeable(Decision decision) {
    return !lines(decision).equals(view().getOrDefault(decision.slot(), List.of()));
  }

  /** The slots that show a marker which the store does not know. */
  List<Decision> strangeTo(ModelStore store) {
    return shown.values().stream().filter(each -> !store.markers.contains(each.marker())).toList();
  }

  /** The table of increments, once all that was decided has been applied. */
  ModelTable table(ModelStore store) {
    return Stream.concat(shown.values().stream(), store.unshown.stream())
        .map(Decision::table)
        .reduce(ModelTable.EMPTY, (earlier, later) -> later);
  }

  /** The files or rows of each slot that has any. */
  Map<Slot, List<String>> view() {
    Map<Slot, List<String>> view = new HashMap<>();
    shown.forEach((slot, decision) -> view.put(slot, lines(decision)));
    view.values().removeIf(List::isEmpty);
    return view;
  }

  private List<String> lines(Decision decision) {
    String content = decision.version().content();
    if (kind.isIncrement() || decision.isNothing()) {
      return decision.table().lines();
    }
    return kind.isTable()
        ? List.of("1 " + content + " 0 none", "2 " + content + " 0 none")
        : List.of("a.txt " + content, "b.txt " + content);
  }
}
