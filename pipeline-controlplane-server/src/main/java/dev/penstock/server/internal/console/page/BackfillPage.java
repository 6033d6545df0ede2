package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.cost.MoneyAmount;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The page of one backfill, with the runs of all its intervals or of those in one state. */
public record BackfillPage(
    Backfill backfill,
    Optional<Approval> approval,
    Optional<Backfill.Standing> standing,
    PagedList<RunRecord> runs,
    AuditPage.AuditExcerpt trail)
    implements LivePage {

  /** One part of a progress bar, measured in intervals. */
  public record ProgressSegment(Backfill.Standing standing, int start, int count) {}

  public static BackfillPage of(AuthenticatedRequest request) {
    StoreCalls store = request.store();
    Backfill backfill = PageParameters.find(request, "backfill", store.backfills()::find);
    Optional<Backfill.Standing> standing =
        PageParameters.choice(request, "standing", Backfill.Standing.class);
    Set<Backfill.Standing> wanted =
        standing.map(Set::of).orElseGet(() -> Set.of(Backfill.Standing.values()));
    return new BackfillPage(
        backfill,
        backfill.approvalId().flatMap(store.approvals()::find),
        standing,
        PagedList.of(
            request,
            (cursor, size) -> store.backfills().pageOfRuns(backfill.id(), wanted, cursor, size)),
        AuditPage.trail(request, backfill.id()));
  }

  public static PagedList<Backfill> list(AuthenticatedRequest request) {
    PagedList<Backfill> all = PagedList.of(request, request.store().backfills()::page);
    return new PagedList<>(
        all.items().stream().map(each -> withCost(request.store(), each)).toList(),
        all.first(),
        all.next());
  }

  /** A list does not say whether an open backfill is held by its budget or a pause. */
  static Backfill withCost(StoreCalls store, Backfill listed) {
    return listed.status() == Backfill.Status.OPEN
        ? store.backfills().find(listed.id()).orElse(listed)
        : listed;
  }

  public BackfillCost cost() {
    return ((StoredBackfill) backfill).cost().orElseThrow();
  }

  /** The budget, in the currency of the policy's prices if it has any. */
  public Optional<String> budget() {
    return ((StoredBackfill) backfill)
        .terms()
        .budget()
        .map(
            amount ->
                cost()
                    .spent()
                    .cost()
                    .map(spent -> new MoneyAmount(amount, spent.currency()).toString())
                    .orElse(amount.toPlainString()));
  }

  public boolean hasIntervalsToStart() {
    return StoredBackfill.unstarted(backfill) > 0;
  }

  /** Splits the progress bar into segments, with ended intervals first and pending ones last. */
  public static List<ProgressSegment> shares(Backfill backfill) {
    List<ProgressSegment> shares = new ArrayList<>();
    int start = 0;
    for (Backfill.Standing standing :
        Stream.of(Backfill.Standing.values())
            .sorted(
                Comparator.comparing(BackfillPage::isAhead)
                    .thenComparing(each -> each == Backfill.Standing.PENDING))
            .filter(each -> backfill.count(each) > 0)
            .toList()) {
      shares.add(new ProgressSegment(standing, start, backfill.count(standing)));
      start += backfill.count(standing);
    }
    return shares;
  }

  public static String progress(Backfill backfill) {
    int ahead =
        Stream.of(Backfill.Standing.values())
            .filter(BackfillPage::isAhead)
            .mapToInt(backfill::count)
            .sum();
    return "%s of %s ended"
        .formatted(
            DisplayText.number(backfill.total() - ahead),
            SafeText.count(backfill.total(), "interval"));
  }

  @Override
  public RunActivity activity() {
    return RunActivity.of(backfill);
  }

  public Optional<OperatorAdvice> advice() {
    return Optional.of(backfill)
        .filter(
            one ->
                one.status() == Backfill.Status.OPEN
                    || (one.status() == Backfill.Status.COMPLETE
                        && StoredBackfill.unpublished(one) > 0))
        .map(OperatorAdvice::of);
  }

  private static boolean isAhead(Backfill.Standing standing) {
    return standing == Backfill.Standing.PENDING
        || standing == Backfill.Standing.WAITING
        || standing == Backfill.Standing.RUNNING;
  }
}
