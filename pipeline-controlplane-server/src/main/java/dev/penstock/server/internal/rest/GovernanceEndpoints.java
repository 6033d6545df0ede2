package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.AuditCalls.AuditField;
import dev.penstock.controlplane.internal.calls.AuditCalls.AuditFilter;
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

/** The endpoints under {@code /approvals}, {@code /policy} and {@code /audit}. */
final class GovernanceEndpoints {
  private static final RequestField<Boolean> ALL = RequestField.flag("all");
  private static final RequestField<String> YAML =
      RequestField.text("yaml", text -> text).required();

  private static final List<RequestField<AuditFilter>> AUDIT_FILTERS =
      List.of(
          filter(AuditField.ACTOR, text -> text),
          filter(AuditField.SUBJECT, text -> text),
          filter(AuditField.ACTION, text -> text),
          filter(AuditField.SINCE, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditField.UNTIL, text -> TimeParser.instant(text, ZoneOffset.UTC).toString()),
          filter(AuditField.BEFORE, GovernanceEndpoints::entryId));

  private GovernanceEndpoints() {}

  static List<RestEndpoint> all(ApprovalDecider decider) {
    return List.of(
        RestEndpoint.list("/approvals", "list approvals", GovernanceEndpoints::approvals, ALL),
        RestEndpoint.get("/approvals/{id}", "show an approval", GovernanceEndpoints::approval),
        decide(decider, true),
        decide(decider, false),
        RestEndpoint.get(
            "/policy",
            "show the policy",
            request -> GovernanceViews.policy(request.store().policies().current())),
        new RestEndpoint(
            HandlerType.PUT,
            "/policy",
            CallPermission.OWN_STORE,
            "apply a policy",
            List.of(),
            List.of(YAML, RequestField.REASON),
            request ->
                GovernanceViews.policy(
                    request.store().policies().apply(request.get(YAML), request.reason()))),
        RestEndpoint.list(
            "/audit",
            "list the audit log",
            GovernanceEndpoints::audit,
            AUDIT_FILTERS.toArray(RequestField<?>[]::new)));
  }

  private static JsonObject approvals(RestRequest request) {
    return request.page(
        (cursor, limit) -> request.store().approvals().page(!request.isOn(ALL), cursor, limit),
        GovernanceViews::approval);
  }

  private static JsonObject approval(RestRequest request) {
    return GovernanceViews.approval(request.lookUp("approval", request.store().approvals()::find));
  }

  private static RestEndpoint decide(ApprovalDecider decider, boolean approve) {
    String verb = approve ? "approve" : "reject";
    return RestEndpoint.post(
        "/approvals/{id}/" + verb,
        CallPermission.DECIDE,
        verb + " a request",
        request ->
            GovernanceViews.approval(
                decider.decide(request.caller(), approve, request.id(), request.reason())),
        RequestField.REASON);
  }

  private static JsonObject audit(RestRequest request) {
    List<AuditFilter> filters =
        AUDIT_FILTERS.stream().flatMap(field -> request.find(field).stream()).toList();
    return request.page(
        (cursor, limit) -> request.store().log().page(filters, cursor, limit),
        RunViews::auditEntry);
  }

  private static RequestField<AuditFilter> filter(AuditField by, UnaryOperator<String> value) {
    return RequestField.text(
        by.name().toLowerCase(Locale.ROOT), text -> new AuditFilter(by, value.apply(text)));
  }

  private static String entryId(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw PipelineException.invalid("it must be the id of an entry");
    }
    return text;
  }
}
