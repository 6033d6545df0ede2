package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.GrowingSource.Change;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The model's table of increments, with what is committed beside its rows.
 *
 * @param deleted the version at which each key was deleted
 * @param covered the requests whose rows an append with no cursor has added
 */
record ModelTable(
    List<Row> rows, Map<Integer, Integer> deleted, int cursor, List<LaunchRequest> covered) {
  static final ModelTable EMPTY = new ModelTable(List.of(), Map.of(), 0, List.of());
  private static final String NO_NOTE = "none";

  record Row(int id, String value, int version, String note) {}

  /** What applying an increment could do that nobody wants. */
  enum Harm {
    REPEATS_A_KEY,
    OVERWRITES_NEWER,
    WIPES_A_COLUMN
  }

  boolean covers(LaunchRequest request) {
    return covered.stream().anyMatch(request::overlaps);
  }

  Set<Harm> harm(OutputKind kind, List<Change> changes, boolean outOfOrder) {
    Set<Harm> harm = EnumSet.noneOf(Harm.class);
    for (Row row : rows) {
      if (changes.stream().noneMatch(change -> change.id() == row.id())) {
        continue;
      }
      if (kind == OutputKind.APPEND_WITH_KEY) {
        harm.add(Harm.REPEATS_A_KEY);
      }
      if (kind.isMerge() && kind != OutputKind.MERGE_BY_VERSION && outOfOrder) {
        harm.add(Harm.OVERWRITES_NEWER);
      }
      if (kind == OutputKind.MERGE_BY_SQL && !row.note().equals(NO_NOTE)) {
        harm.add(Harm.WIPES_A_COLUMN);
      }
    }
    return harm;
  }

  ModelTable apply(OutputKind kind, LaunchRequest request, List<Change> changes, int nextCursor) {
    List<Row> next = new ArrayList<>(rows);
    Map<Integer, Integer> nowDeleted = new HashMap<>(deleted);
    for (Change change : changes) {
      Optional<Row> old =
          next.stream().filter(row -> kind.isMerge() && row.id() == change.id()).findFirst();
      if (kind == OutputKind.MERGE_BY_VERSION
          && (old.filter(row -> row.version() > change.version()).isPresent()
              || deleted.getOrDefault(change.id(), -1) >= change.version())) {
        continue;
      }
      old.ifPresent(next::remove);
      if (change.isDeletion()) {
        nowDeleted.put(change.id(), change.version());
      } else {
        String note =
            old.filter(row -> kind != OutputKind.MERGE_BY_SQL).map(Row::note).orElse(NO_NOTE);
        next.add(new Row(change.id(), change.value(), change.version(), note));
      }
    }
    List<LaunchRequest> nowCovered = new ArrayList<>(covered);
    if (kind.isAppend() && !kind.hasCursor()) {
      nowCovered.add(request);
    }
    return new ModelTable(next, nowDeleted, Math.max(cursor, nextCursor), nowCovered);
  }

  ModelTable annotate(String note) {
    return new ModelTable(
        rows.stream().map(row -> new Row(row.id(), row.value(), row.version(), note)).toList(),
        deleted,
        cursor,
        covered);
  }

  List<String> lines() {
    return rows.stream()
        .map(row -> row.id() + " " + row.value() + " " + row.version() + " " + row.note())
        .sorted()
        .toList();
  }
}
