package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.GrowingSource.Change;
import dev.penstock.testkit.simulation.ModelTable.Harm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the model's store remembers. A backup is a copy of it. */
final class ModelStore {
  /** One partition of one asset. The day is 0 if the asset has none. */
  record Slot(int stage, int day) {}

  /** What one attempt wrote to a slot, and the version that it made that from. */
  record Version(Slot slot, int stamp, Optional<Version> input) {
    String content() {
      return input.map(read -> read.content() + ">").orElse("") + "v" + stamp;
    }
  }

  /** The reach is in seconds since 1970, or 0 for none. */
  record Rank(long reach, int order) {
    boolean isAbove(Rank other) {
      return reach != other.reach ? reach > other.reach : order > other.order;
    }
  }

  /**
   * A version's place in a slot.
   *
   * @param marker is unique to the decision
   * @param table of an increment, the whole table once it is applied
   */
  record Decision(int marker, Version version, Rank rank, ModelTable table) {
    /** Stands for a slot that has a marker and no data. */
    static Decision nothing(Slot slot) {
      return new Decision(
          0, new Version(slot, 0, Optional.empty()), new Rank(0, 0), ModelTable.EMPTY);
    }

    boolean isNothing() {
      return version.stamp() == 0;
    }

    Slot slot() {
      return version.slot();
    }
  }

  enum State {
    /** Opened, or to be tried again. */
    READY,
    RUNNING,
    FAILED,
    BLOCKED,
    PUBLISHED,
    SUPERSEDED,
    /** Rejected or cancelled. */
    STOPPED
  }

  /** A run. All of its fields hold immutable values. */
  static final class Run implements Cloneable {
    final String pipeline;
    final int stage;
    final LaunchRequest request;
    State state = State.READY;

    /** The stamp of its first claim, or 0 before that. */
    int order;

    long claimedAt;
    long leaseEnd;

    /** The stamp of its latest attempt. */
    int stamp;

    Map<Slot, Version> pins = Map.of();
    List<Change> changes = List.of();
    int cursorAtStart;
    Set<Harm> waivable = Set.of();

    boolean reachedGate;

    /** Its worker died after the decision, so a launch may find work left to do. */
    boolean crashed;

    /** At some time while it was blocked, approving it would have changed nothing. */
    boolean wasOutranked;

    /** Its table may have taken it in, and the store has yet to hear so. */
    boolean unconfirmed;

    /** It comes from a backup, so more may have happened to it than the store knows. */
    boolean inherited;

    /** It was open when its asset was adopted, which may have ended it. */
    boolean overtaken;

    Run(String pipeline, int stage, LaunchRequest request) {
      this.pipeline = pipeline;
      this.stage = stage;
      this.request = request;
    }

    boolean hasKeyOf(Run other) {
      return pipeline.equals(other.pipeline) && request.equals(other.request);
    }

    @Override
    public Run clone() {
      try {
        return (Run) super.clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
  }

  final List<Run> runs = new ArrayList<>();
  final Map<Slot, Decision> current = new HashMap<>();
  final Set<Integer> markers = new HashSet<>();
  final Set<Version> invalid = new HashSet<>();

  /** What was decided and has not reached readers, oldest first. */
  final List<Decision> unshown = new ArrayList<>();

  final Set<String> paused = new HashSet<>();
  int poolSize = 1;
  boolean renamed;

  /** Whether it is a copy that has not taken the location over. */
  boolean isCopy;

  ModelStore copy() {
    ModelStore copy = new ModelStore();
    runs.forEach(run -> copy.runs.add(run.clone()));
    copy.runs.forEach(run -> run.inherited = true);
    copy.current.putAll(current);
    copy.markers.addAll(markers);
    copy.invalid.addAll(invalid);
    copy.unshown.addAll(unshown);
    copy.renamed = renamed;
    copy.paused.addAll(paused);
    copy.poolSize = poolSize;

    return copy;
  }

  String pipeline(int stage) {
    return OutputKind.ASSETS.get(stage) + (renamed ? "-renamed" : "-job");
  }

  Optional<Run> latest(Run like) {
    return runs.stream().filter(like::hasKeyOf).reduce((earlier, later) -> later);
  }

  /** The runs of the same key that were opened after this one. */
  Stream<Run> after(Run run) {
    return runs.stream().skip(runs.indexOf(run) + 1L).filter(run::hasKeyOf);
  }

  Run withStamp(int stamp) {
    return runs.stream().filter(run -> run.stamp == stamp).findFirst().orElseThrow();
  }

  /** Empty if the slot has no version, or an invalidated one. */
  Optional<Rank> rank(Slot slot) {
    return Optional.ofNullable(current.get(slot))
        .filter(held -> !invalid.contains(held.version()))
        .map(Decision::rank);
  }

  /** Whether the version, or anything that it was made from, is invalid. */
  boolean isTainted(Version version) {
    return invalid.contains(version) || version.input().filter(this::isTainted).isPresent();
  }
}
