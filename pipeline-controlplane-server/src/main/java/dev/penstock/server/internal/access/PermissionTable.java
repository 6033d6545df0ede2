package dev.penstock.server.internal.access;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists the permission that each store call needs. */
final class PermissionTable {
  private static final Map<CallPermission, String> CALLS =
      Map.of(
          CallPermission.READ,
          """
          greeting: hello
          runs: find page
          assets: page find current currentVersions versions status statuses consumers
          assets: lineage impact staleRuns explain
          deployments: page find history validate diff
          policies: current history
          approvals: page find
          backfills: page find plan pageOfRuns
          effects: unknown list
          log: page
          outbox: backlog history
          alerts: list channels
          dispatch: order
          pauses: list
          pools: list
          costs: byMonth ofRun
          streams: list status history
          """,
          CallPermission.WORK,
          """
          workers: launch renew fail decide
          streams: peek state settle restore decide confirm invalidate report
          ledger: begin beginDelivery end
          dispatch: openDue wake offer settle release refresh
          upkeep: endExpiredAttempts
          outbox: take acknowledge release extend
          assets: record
          """,
          CallPermission.STEER,
          """
          runs: request cancel retry
          streams: stop savepoint reset abandoned release replaying
          backfills: open cancel retry
          costs: setBudget
          assets: addConsumer removeConsumer
          upkeep: publishing pending confirm abandon layouts dirtyLayouts dirtySlots pointer layout
          upkeep: held outOfOrder checkpoint align copyId pointers sealed damaged released
          upkeep: knows shown standings retire deleted unneededSnapshots sharedLocations
          upkeep: readings columnSources
          outbox: subscribe
          alerts: notice noticeDeadWorkers notLaunched release due take sent failed
          """,
          CallPermission.DECIDE,
          """
          consent: approve reject refused
          effects: settle
          pauses: pause resume
          assets: invalidate invalidateAll revalidate revalidateAll
          """,
          CallPermission.ADMINISTER,
          """
          deployments: deploy undeploy
          alerts: discard
          assets: transfer deprecate reinstate
          upkeep: adoptable generations adopt adoptionRefused
          """,
          CallPermission.OWN_STORE,
          """
          policies: apply
          tokens: create list revoke
          maintenance: prune planPrune exportTo importFrom
          outbox: queueHistory discard
          """);

  static final Map<String, CallPermission> BY_CALL =
      CALLS.entrySet().stream()
          .flatMap(
              calls ->
                  calls
                      .getValue()
                      .lines()
                      .flatMap(PermissionTable::names)
                      .map(name -> Map.entry(name, calls.getKey())))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** These calls ignore the scope, since a job makes them about other pipelines' assets. */
  static final Set<String> ON_ANY_ASSET =
      Set.of(
          "upkeep.layout",
          "upkeep.pointer",
          "upkeep.knows",
          "upkeep.sharedLocations",
          "upkeep.readings",
          "upkeep.columnSources");

  private PermissionTable() {}

  private static Stream<String> names(String line) {
    String[] part = line.split(": ", 2);
    return Stream.of(part[1].split(" ", -1)).map(method -> part[0] + "." + method);
  }
}
