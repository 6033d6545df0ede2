package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.web.ApprovalDecider;
import io.javalin.http.HandlerType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** {@code /approvals}, {@code /policy} and {@code /audit}. */
final class GovernanceEndpoints {
  private static final RequestField<Boolean> ALL = RequestField.flag("all");
  private static final RequestField<String> YAML =
      RequestField.text("yaml", text -> text).required();

  private static final List<RequestField<AuditCalls.Filter>> AUDIT_FILTERS =
      List.of(
          filter(AuditCalls.By.ACTOR, text -> text),
          filter(AuditCalls.By.SUBJECT, text -> text),
          filter(AuditCalls.By.ACTION, text -> text),
          filter(AuditCalls.By.SINCE, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditCalls.By.UNTIL, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditCalls.By.BEFORE, GovernanceEndpoints::entryId));

  private GovernanceEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decisions) {
    return List.of(
        RestEndpoint.list("/approvals", "list approvals", GovernanceEndpoints::approvals, ALL),
        RestEndpoint.get("/approvals/{id}", "show an approval", GovernanceEndpoints::approval),
        decide("approve", decisions::approve),
        decide("reject", decisions::reject),
        RestEndpoint.get(
            "/policy",
            "show the policy",
            given -> GovernanceViews.policy(given.store().policies().current())),
        new RestEndpoint(
            HandlerType.PUT,
            "/policy",
            CallPermission.OWN_STORE,
            "apply a policy",
            List.of(),
            List.of(YAML, RequestField.REASON),
            given ->
                GovernanceViews.policy(
                    given
                        .store()
                        .policies()
                        .apply(given.get(YAML), given.get(RequestField.REASON)))),
        RestEndpoint.list(
            "/audit",
            "list the audit log",
            GovernanceEndpoints::audit,
            AUDIT_FILTERS.toArray(RequestField<?>[]::new)));
  }

  private static JsonObject approvals(RestRequest given) {
    return given.page(
        (cursor, limit) -> given.store().approvals().page(!given.isOn(ALL), cursor, limit),
        GovernanceViews::approval);
  }

  private static JsonObject approval(RestRequest given) {
    return GovernanceViews.approval(
        given
            .store()
            .approvals()
            .find(given.id())
            .orElseThrow(() -> given.unknown("approval", given.id())));
  }

  private static RestEndpoint decide(String verb, ApprovalAction decision) {
    return RestEndpoint.post(
        "/approvals/{id}/" + verb,
        CallPermission.DECIDE,
        verb + " a request",
        given ->
            GovernanceViews.approval(
                decision.make(given.visit(), given.id(), given.get(RequestField.REASON))),
        RequestField.REASON);
  }

  private static JsonObject audit(RestRequest given) {
    List<AuditCalls.Filter> filters =
        AUDIT_FILTERS.stream().flatMap(field -> given.find(field).stream()).toList();
    return given.page(
        (cursor, limit) -> given.store().log().page(filters, cursor, limit), RunViews::auditEntry);
  }

  private static RequestField<AuditCalls.Filter> filter(
      AuditCalls.By by, UnaryOperator<String> value) {
    return RequestField.text(
        by.name().toLowerCase(Locale.ROOT), text -> new AuditCalls.Filter(by, value.apply(text)));
  }

  private static String entryId(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw PipelineException.invalid("it must be the id of an entry");
    }
    return text;
  }
}
