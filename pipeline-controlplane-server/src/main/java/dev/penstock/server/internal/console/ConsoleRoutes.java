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

/** The console's pages and forms. */
public final class ConsoleRoutes {
  private ConsoleRoutes() {}

  public static List<HttpRoute> all(WorkerSettings settings) {
    FormActions actions = new FormActions(new ApprovalDecider(settings));
    return List.of(
        HttpRoute.open(
                GET,
                SignInFlow.PATH,
                (http, reception) -> {
                  PageParameters.requireOnly(http, "next");
                  SignInFlow.show(http, Optional.empty());
                })
            .onRefusal(SignInFlow::refuse),
        HttpRoute.open(POST, SignInFlow.PATH, SignInFlow::submit).onRefusal(SignInFlow::refuse),
        form("/sign-out", (visit, form) -> SignInFlow.signOut(visit)),
        page("/", "attention", AttentionPage::of),
        page("/runs", "runs", RunsPage::of, "pipeline", "status", "publication", "cursor"),
        page("/runs/{id}", "run", RunPage::of),
        form("/runs/{id}/cancel", actions::cancel),
        form("/runs/{id}/retry", actions::retry),
        page(
            "/assets",
            "assets",
            visit -> PagedList.of(visit, visit.store().assets()::page),
            "cursor"),
        page("/assets/{id}", "asset", AssetPage::of, "year", "date", "partition", "cursor"),
        page(
            "/backfills",
            "backfills",
            visit -> PagedList.of(visit, visit.store().backfills()::page),
            "cursor"),
        page("/backfills/{id}", "backfill", BackfillPage::of, "standing", "cursor"),
        page("/approvals", "approvals", ApprovalsPage::of, "pending", "cursor"),
        page("/approvals/{id}", "approval", ApprovalsPage::one),
        form("/approvals/{id}/approve", actions::approve),
        form("/approvals/{id}/reject", actions::reject),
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
            visit -> {
              PageFrame frame = PageFrame.enter(visit);
              PageParameters.requireOnly(visit.http(), parameters);
              PageRenderer.show(
                  visit.http(), template, Map.of("frame", frame, "page", content.apply(visit)));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  /** The action returns where the browser goes next. */
  private static HttpRoute form(
      String path, BiFunction<AuthenticatedRequest, PostedForm, String> action) {
    return HttpRoute.page(
            POST,
            path,
            visit -> {
              PageFrame frame = PageFrame.enter(visit);
              CsrfProtection.requireOwnOrigin(visit.http());
              PostedForm form = PostedForm.parse(visit.body(PostedForm.MAX_BYTES));
              CsrfProtection.requireProof(form, frame.proof());
              PageParameters.requireOnly(visit.http());
              PageRenderer.redirect(visit.http(), action.apply(visit, form));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  private static void refuse(Context http, HttpRefusal refusal) {
    if (refusal.status() == 401) {
      SignInFlow.demand(http);
      return;
    }
    http.status(refusal.status());
    PageRenderer.show(
        http,
        "refusal",
        Map.of("frame", PageFrame.of(http), "refusal", refusal, "back", PageLinks.pageOf(http)));
  }
}
