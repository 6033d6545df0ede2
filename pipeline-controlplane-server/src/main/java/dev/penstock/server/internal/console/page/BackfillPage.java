package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.StatusBadge;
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
    AuditPage.AuditExcerpt trail) {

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

  public Optional<OperatorAdvice> advice() {
    return Optional.of(backfill)
        .filter(
            one ->
                one.status() == Backfill.Status.OPEN
                    || (one.status() == Backfill.Status.COMPLETE
                        && StatusBadge.unpublished(one) > 0))
        .map(OperatorAdvice::of);
  }

  private static boolean isAhead(Backfill.Standing standing) {
    return standing == Backfill.Standing.PENDING
        || standing == Backfill.Standing.WAITING
        || standing == Backfill.Standing.RUNNING;
  }
}
