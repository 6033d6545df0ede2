package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.controlplane.internal.calls.AuditCalls.AuditField;
import dev.penstock.controlplane.internal.calls.AuditCalls.AuditFilter;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The page of the audit log, newest first. A filter that is not set is empty text. */
public record AuditPage(
    String actor, String action, String subject, PagedList<AuditEntry> entries) {
  private static final int TRAIL = 30;

  /** The latest entries about one subject, oldest first. */
  public record AuditExcerpt(String subject, List<AuditEntry> entries, boolean hasMore) {}

  public static AuditPage of(AuthenticatedRequest request) {
    List<AuditFilter> filters = new ArrayList<>();
    String actor = filter(request, AuditField.ACTOR, filters);
    String action = filter(request, AuditField.ACTION, filters);
    String subject = filter(request, AuditField.SUBJECT, filters);
    AuditCalls log = request.store().log();
    return new AuditPage(
        actor,
        action,
        subject,
        PagedList.of(request, (cursor, size) -> log.page(filters, cursor, size)));
  }

  static AuditExcerpt trail(AuthenticatedRequest request, String subject) {
    ResultPage<AuditEntry> page =
        request
            .store()
            .log()
            .page(List.of(new AuditFilter(AuditField.SUBJECT, subject)), Optional.empty(), TRAIL);
    return new AuditExcerpt(
        subject,
        page.items().stream().sorted(Comparator.comparing(AuditEntry::id)).toList(),
        page.next().isPresent());
  }

  private static String filter(
      AuthenticatedRequest request, AuditField by, List<AuditFilter> filters) {
    Optional<String> value = PageParameters.text(request, by.name().toLowerCase(Locale.ROOT));
    value.ifPresent(text -> filters.add(new AuditFilter(by, text)));
    return value.orElse("");
  }
}
