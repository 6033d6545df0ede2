package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An {@link Audit} that collects its filters, and sends them together when it is listed. */
record FilteredAudit(AuditCalls log, List<AuditCalls.AuditFilter> filters) implements Audit {
  @Override
  public Audit actor(String actor) {
    return with(AuditCalls.AuditField.ACTOR, actor);
  }

  @Override
  public Audit subject(String subject) {
    return with(AuditCalls.AuditField.SUBJECT, subject);
  }

  @Override
  public Audit action(String action) {
    return with(AuditCalls.AuditField.ACTION, action);
  }

  @Override
  public Audit since(Instant time) {
    return with(AuditCalls.AuditField.SINCE, time.toString());
  }

  @Override
  public Audit until(Instant time) {
    return with(AuditCalls.AuditField.UNTIL, time.toString());
  }

  @Override
  public Audit before(long id) {
    return with(AuditCalls.AuditField.BEFORE, Long.toString(id));
  }

  @Override
  public List<AuditEntry> list(int limit) {
    return ResultPage.first(limit, (cursor, size) -> log.page(filters, cursor, size));
  }

  private Audit with(AuditCalls.AuditField by, String value) {
    List<AuditCalls.AuditFilter> all = new ArrayList<>(filters);
    all.add(new AuditCalls.AuditFilter(by, value));
    return new FilteredAudit(log, List.copyOf(all));
  }
}
