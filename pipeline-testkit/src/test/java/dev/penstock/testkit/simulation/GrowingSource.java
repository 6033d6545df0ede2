package dev.penstock.testkit.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The system that increments read from. It grows as a history goes on. */
final class GrowingSource {
  /** A row to add or change, or the key of one that was deleted. */
  record Change(int id, String value, int version, boolean isDeletion) {}

  private GrowingSource() {}

  /** The position of the last event that exists at a launch. */
  static int end(int stamp) {
    return 1 + stamp * 2 / 3;
  }

  /** What a launch reads: the events after its cursor, or else those of its days. */
  static List<Change> read(OutputKind kind, LaunchRequest request, int stamp, int cursor) {
    List<Change> changes = new ArrayList<>();
    String value = "v" + stamp;
    if (kind.hasCursor()) {
      for (int event = cursor + 1; event <= end(stamp); event++) {
        changes.add(
            kind.isAppend()
                ? new Change(event, value, event, false)
                : new Change(event % 3, value, event, event % 4 == 0));
      }
    } else if (!request.isDated()) {
      changes.add(new Change(kind.isAppend() ? 1000 + stamp : stamp % 5, value, stamp % 9, false));
    } else {
      for (int day = request.first(); day <= request.last(); day++) {
        changes.add(new Change(kind.isAppend() ? day : day % 4, value, day, false));
        if (kind == OutputKind.APPEND_WITH_KEY) {
          changes.add(new Change(500 + day / 2, value, day, false));
        } else if (kind.isMerge() && day % 2 == 1) {
          changes.add(new Change(day % 3, value, day, day == 5 && !kind.stagesBySql()));
        }
      }
    }
    Map<Integer, Change> latest = new TreeMap<>();
    changes.forEach(change -> latest.put(change.id(), change));
    return List.copyOf(latest.values());
  }
}
