package dev.penstock.testkit.simulation;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * One thing that an operator does, or that happens to them.
 *
 * @param stamp grows through a history. A job writes it into its data, which thus names its launch
 * @param stage which pipeline or asset of a chain is meant
 * @param target for a step on a blocked run, which of them: as drawn, a count back from the latest;
 *     once the model has resolved it, that run's stamp
 * @param meanwhile what happens while this launch's job is half done
 */
record HistoryStep(
    Action action,
    int stamp,
    int stage,
    LaunchRequest request,
    Set<Twist> twists,
    int target,
    Optional<HistoryStep> meanwhile) {

  enum Action {
    LAUNCH,
    APPROVE,
    REJECT,
    /** Changes the data that a blocked run holds, but not its size or time. */
    TAMPER,
    INVALIDATE,
    REVALIDATE,
    /** A user writes to a column that the job does not stage. */
    ANNOTATE,
    RECOVER,
    BACK_UP,
    RESTORE,
    /** Runs recover on a copy of the store, in which every lease has run out. */
    DRILL,
    ADOPT,
    RENAME,
    PRUNE,
    PAUSE,
    RESUME,
    /** Applies a policy that gives the pool as many places as the step's target. */
    RESIZE_POOL,
    WAIT_FOR_LEASE,
    WAIT_A_DAY,
    WAIT_FOR_RETENTION
  }

  /** What makes a step other than plain. Its text is for a transcript. */
  enum Twist {
    REPROCESS(""),
    UNMOUNTED("the disk is not mounted"),
    FAILS("the job fails for good"),
    FAILS_FOR_NOW("the job fails, and may be retried"),
    FAILS_A_CHECK("a check fails"),
    DIES_IN_JOB("killed in mid-job"),
    DIES_BEFORE_DECISION("killed before the decision"),
    DIES_AFTER_DECISION("killed after the decision"),
    DIES_AFTER_SHOWING("killed before the store hears that it is shown"),
    FROM_AFAR("from a machine without the data; then 'pipeline recover' on one with it"),
    AS_FILE("by copying a SQLite store's file"),
    IN_PLACE("over the store itself");

    final String text;

    Twist(String text) {
      this.text = text;
    }
  }

  boolean has(Twist twist) {
    return twists.contains(twist);
  }

  boolean dies() {
    return twists.stream().anyMatch(twist -> twist.name().startsWith("DIES"));
  }

  HistoryStep with(LaunchRequest other) {
    return new HistoryStep(action, stamp, stage, other, twists, target, meanwhile);
  }

  HistoryStep without(Twist twist) {
    Set<Twist> others = EnumSet.noneOf(Twist.class);
    twists.stream().filter(each -> each != twist).forEach(others::add);
    return new HistoryStep(action, stamp, stage, request, others, target, meanwhile);
  }

  HistoryStep on(int other) {
    return new HistoryStep(action, stamp, stage, request, twists, other, meanwhile);
  }

  HistoryStep during(Optional<HistoryStep> other) {
    return new HistoryStep(action, stamp, stage, request, twists, target, other);
  }

  /** As an operator would type it. */
  String command(OutputKind kind) {
    String asset = OutputKind.ASSETS.get(stage);
    String slot =
        asset
            + (kind.isPartitioned()
                ? " --partition day=" + LaunchRequest.date(request.last())
                : "");
    return switch (action) {
      case LAUNCH ->
          "pipeline run %s.yaml%s%s"
              .formatted(
                  asset,
                  request.flags(),
                  has(Twist.REPROCESS) ? " --reprocess --reason again" : "");
      case APPROVE -> "pipeline runs approve $RUN_v" + target + " --reason fine --as steward";
      case REJECT -> "pipeline runs reject $RUN_v" + target + " --reason wrong --as steward";
      case TAMPER -> ": change the data that the blocked v" + target + " holds";
      case INVALIDATE -> "pipeline assets invalidate " + slot + " --reason wrong";
      case REVALIDATE -> "pipeline assets invalidate " + slot + " --undo";
      case ANNOTATE -> "psql -c \"UPDATE orders SET note = 'n" + stamp + "'\"";
      case RECOVER -> "pipeline recover";
      case BACK_UP -> "pipeline store export backup.jsonl";
      case RESTORE ->
          "export PIPELINE_STORE=jdbc:sqlite:restored%s.db; pipeline store import backup.jsonl"
              .formatted(stamp);
      case DRILL ->
          "pipeline store export - | pipeline store import - --store $DRILL; sleep 120; pipeline recover --store $DRILL";
      case ADOPT -> "pipeline assets adopt " + asset + " --reason restored";
      case RENAME -> "pipeline assets transfer " + asset + " --to $OTHER_NAME --reason renamed";
      case PRUNE -> "pipeline prune --older-than 0s";
      case PAUSE -> "pipeline pause " + asset + "-job --reason upkeep";
      case RESUME -> "pipeline resume " + asset + "-job";
      case RESIZE_POOL ->
          "echo 'pools: {warehouse: "
              + target
              + "}' >policy.yaml; pipeline policy apply policy.yaml --reason load";
      case WAIT_FOR_LEASE -> "sleep 5m";
      case WAIT_A_DAY -> "sleep 1d";
      case WAIT_FOR_RETENTION -> "sleep 31d";
    };
  }
}
