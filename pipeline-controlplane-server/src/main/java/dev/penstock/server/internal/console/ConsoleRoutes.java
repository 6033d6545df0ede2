package dev.penstock.server.internal.console;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.page.ApprovalsPage;
import dev.penstock.server.internal.console.page.AssetPage;
import dev.penstock.server.internal.console.page.AttentionPage;
import dev.penstock.server.internal.console.page.AuditPage;
import dev.penstock.server.internal.console.page.BackfillPage;
import dev.penstock.server.internal.console.page.PageParameters;
import dev.penstock.server.internal.console.page.PagedList;
import dev.penstock.server.internal.console.page.RunPage;
import dev.penstock.server.internal.console.page.RunsPage;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Lists the routes of the console's pages and forms. */
public final class ConsoleRoutes {
  private ConsoleRoutes() {}

  public static List<HttpRoute> all(WorkerSettings settings) {
    FormActions actions = new FormActions(new ApprovalDecider(settings));
    return List.of(
        HttpRoute.open(
                GET,
                SignInFlow.PATH,
                (http, gateway) -> {
                  PageParameters.requireOnly(http, "next");
                  SignInFlow.show(http, Optional.empty());
                })
            .onRefusal(SignInFlow::refuse),
        HttpRoute.open(POST, SignInFlow.PATH, SignInFlow::submit).onRefusal(SignInFlow::refuse),
        form("/sign-out", (request, form) -> SignInFlow.signOut(request)),
        page("/", "attention", AttentionPage::of),
        page("/runs", "runs", RunsPage::of, "pipeline", "status", "publication", "cursor"),
        page("/runs/{id}", "run", RunPage::of),
        form("/runs/{id}/cancel", actions::cancel),
        form("/runs/{id}/retry", actions::retry),
        page(
            "/assets",
            "assets",
            request -> PagedList.of(request, request.store().assets()::page),
            "cursor"),
        page("/assets/{id}", "asset", AssetPage::of, "year", "date", "partition", "cursor"),
        page(
            "/backfills",
            "backfills",
            request -> PagedList.of(request, request.store().backfills()::page),
            "cursor"),
        page("/backfills/{id}", "backfill", BackfillPage::of, "standing", "cursor"),
        page("/approvals", "approvals", ApprovalsPage::of, "pending", "cursor"),
        page("/approvals/{id}", "approval", ApprovalsPage::one),
        form("/approvals/{id}/approve", (request, form) -> actions.decide(request, form, true)),
        form("/approvals/{id}/reject", (request, form) -> actions.decide(request, form, false)),
        page("/audit", "audit", AuditPage::of, "actor", "action", "subject", "cursor"));
  }

  private static HttpRoute page(
      String path,
      String template,
      Function<AuthenticatedRequest, Object> content,
      String... parameters) {
    return HttpRoute.page(
            GET,
            path,
            request -> {
              PageFrame frame = PageFrame.enter(request);
              PageParameters.requireOnly(request.http(), parameters);
              PageRenderer.show(
                  request.http(), template, Map.of("frame", frame, "page", content.apply(request)));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  /** Makes the route of a form. The action returns the address that the browser opens next. */
  private static HttpRoute form(
      String path, BiFunction<AuthenticatedRequest, PostedForm, String> action) {
    return HttpRoute.page(
            POST,
            path,
            request -> {
              PageFrame frame = PageFrame.enter(request);
              CsrfProtection.requireOwnOrigin(request.http());
              PostedForm form = PostedForm.parse(request.body(PostedForm.MAX_BYTES));
              CsrfProtection.requireProof(form, frame.proof());
              PageParameters.requireOnly(request.http());
              PageRenderer.redirect(request.http(), action.apply(request, form));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  private static void refuse(Context http, HttpRefusal refusal) {
    if (refusal.status() == 401) {
      SignInFlow.redirectToForm(http);
      return;
    }
    http.status(refusal.status());
    PageRenderer.show(
        http,
        "refusal",
        Map.of("frame", PageFrame.of(http), "refusal", refusal, "back", PageLinks.pageOf(http)));
  }
}
