package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.server.internal.access.Permission;
import dev.penstock.server.internal.web.Decisions;
import io.javalin.http.HandlerType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** {@code /approvals}, {@code /policy} and {@code /audit}. */
final class GovernanceEndpoints {
  private static final Field<Boolean> ALL = Field.flag("all");
  private static final Field<String> YAML = Field.text("yaml", text -> text).required();

  private static final List<Field<AuditCalls.Filter>> AUDIT_FILTERS =
      List.of(
          filter(AuditCalls.By.ACTOR, text -> text),
          filter(AuditCalls.By.SUBJECT, text -> text),
          filter(AuditCalls.By.ACTION, text -> text),
          filter(AuditCalls.By.SINCE, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditCalls.By.UNTIL, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditCalls.By.BEFORE, GovernanceEndpoints::entryId));

  private GovernanceEndpoints() {}

  static List<Endpoint> all(Decisions decisions) {
    return List.of(
        Endpoint.list("/approvals", "list approvals", GovernanceEndpoints::approvals, ALL),
        Endpoint.get("/approvals/{id}", "show an approval", GovernanceEndpoints::approval),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject),
        Endpoint.get(
            "/policy",
            "show the policy",
            given -> GovernanceViews.policy(given.store().policies().current())),
        new Endpoint(
            HandlerType.PUT,
            "/policy",
            Permission.OWN_STORE,
            "apply a policy",
            List.of(),
            List.of(YAML, Field.REASON),
            given ->
                GovernanceViews.policy(
                    given.store().policies().apply(given.get(YAML), given.get(Field.REASON)))),
        Endpoint.list(
            "/audit",
            "list the audit log",
            GovernanceEndpoints::audit,
            AUDIT_FILTERS.toArray(Field<?>[]::new)));
  }

  private static JsonObject approvals(Given given) {
    return given.page(
        (cursor, limit) -> given.store().approvals().page(!given.isOn(ALL), cursor, limit),
        GovernanceViews::approval);
  }

  private static JsonObject approval(Given given) {
    return GovernanceViews.approval(
        given
            .store()
            .approvals()
            .find(given.id())
            .orElseThrow(() -> given.unknown("approval", given.id())));
  }

  private static Endpoint decide(String verb, Decision decision) {
    return Endpoint.post(
        "/approvals/{id}/" + verb,
        Permission.DECIDE,
        verb + " a request",
        given ->
            GovernanceViews.approval(
                decision.make(given.visit(), given.id(), given.get(Field.REASON))),
        Field.REASON);
  }

  private static JsonObject audit(Given given) {
    List<AuditCalls.Filter> filters =
        AUDIT_FILTERS.stream().flatMap(field -> given.find(field).stream()).toList();
    return given.page(
        (cursor, limit) -> given.store().log().page(filters, cursor, limit), RunViews::auditEntry);
  }

  private static Field<AuditCalls.Filter> filter(AuditCalls.By by, UnaryOperator<String> value) {
    return Field.text(
        by.name().toLowerCase(Locale.ROOT), text -> new AuditCalls.Filter(by, value.apply(text)));
  }

  private static String entryId(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw PipelineException.invalid("it must be the id of an entry");
    }
    return text;
  }
}
