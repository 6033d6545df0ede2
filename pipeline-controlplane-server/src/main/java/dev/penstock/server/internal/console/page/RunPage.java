package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.jdbc.explain.StreamTrace;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.explanation.StreamEvidence;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.view.StreamViews;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.console.query.RunPickup;
import dev.penstock.server.internal.logs.ServerLogs;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The page of one run, with its evidence.
 *
 * @param successor the later run that replaced this one, if this one ended badly
 * @param retry who would start a retry, if the run can have one
 * @param isUnattended whether it is READY, and nobody is going to start it
 * @param slots what the run is to write
 */
public record RunPage(
    RunRecord run,
    Optional<OperatorAdvice> advice,
    Optional<String> successor,
    Optional<RunPickup> retry,
    boolean isUnattended,
    boolean isStream,
    List<AssetSlot> slots,
    Optional<Approval> approval,
    List<Effect> effects,
    List<StreamEvidence> streams,
    PricedUsage used,
    Optional<LogExcerpt> log,
    Instant now,
    AuditPage.AuditExcerpt trail)
    implements LivePage {

  /** The most rows that one table of the page shows. */
  public static final int ROWS = 200;

  /** A check's result, with the version that was checked. */
  public record CheckRow(Materialization output, CheckResult check) {}

  public static RunPage of(AuthenticatedRequest request, ServerLogs logs) throws IOException {
    StoreCalls store = request.store();
    RunRecord run = PageParameters.find(request, "run", store.runs()::find);
    OutstandingWork outstanding = new OutstandingWork(request.unguarded());
    Instant now = outstanding.now();
    Optional<String> successor =
        endedBadly(run) ? outstanding.successor(run.runId()) : Optional.empty();
    RunPickup pickup = outstanding.pickup(run);
    return new RunPage(
        run,
        successor.isPresent() ? Optional.empty() : OperatorAdvice.of(run, pickup, now),
        successor,
        Optional.of(run)
            .filter(one -> endedBadly(one) && successor.isEmpty())
            .map(outstanding::pickupOfRetry),
        run.status() == RunStatus.READY && pickup.taker() == RunPickup.RunTaker.NOBODY,
        pickup.isStream(),
        run.context().outputAssets().stream()
            .map(
                output ->
                    new AssetSlot(
                        output.asset(), output.partition().map(Partition::toString).orElse("")))
            .toList(),
        run.approvalId().flatMap(store.approvals()::find),
        store.effects().list(run.runId(), ROWS + 1),
        ((DefaultRunContext) run.context())
                .pins().stream().anyMatch(pin -> pin.stream().isPresent())
            ? request.unguarded().database().read(tx -> StreamTrace.ofRun(tx, run.runId()))
            : List.of(),
        store.costs().ofRun(run.runId()),
        LogExcerpt.of(request, run, logs),
        now,
        AuditPage.trail(request, run.runId()));
  }

  @Override
  public RunActivity activity() {
    if (log.filter(excerpt -> excerpt.isGrowing(now)).isPresent()) {
      return RunActivity.LIVE;
    }
    return isUnattended ? RunActivity.WAITING : RunActivity.of(run.status(), run.publication());
  }

  /** Whether the advice quotes all of the run's failure, so that the facts need not repeat it. */
  public boolean advisesOnWholeFailure() {
    return advice.stream()
        .flatMap(given -> given.why().stream())
        .anyMatch(
            line -> run.failure().filter(fault -> line.endsWith(fault.message())).isPresent());
  }

  public boolean canCancel() {
    return !run.status().isFinal();
  }

  /** Lists the checks that passed, or those that did not, with the blocking ones first. */
  public List<CheckRow> checks(boolean passed) {
    return (isStream ? StreamViews.lastJudged(run) : run.outputs())
        .stream()
            .flatMap(output -> output.checks().stream().map(check -> new CheckRow(output, check)))
            .filter(each -> (each.check().outcome() == CheckOutcome.PASSED) == passed)
            .sorted(Comparator.comparing(each -> each.check().severity() != Severity.ERROR))
            .toList();
  }

  private static boolean endedBadly(RunRecord run) {
    return run.status() == RunStatus.FAILED
        || run.status() == RunStatus.CANCELLED
        || Set.of(Publication.BLOCKED, Publication.VOID, Publication.REJECTED)
            .contains(run.publication());
  }
}
