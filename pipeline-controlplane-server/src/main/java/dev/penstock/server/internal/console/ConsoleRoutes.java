package dev.penstock.server.internal.console;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.page.ApprovalPage;
import dev.penstock.server.internal.console.page.ApprovalsPage;
import dev.penstock.server.internal.console.page.AssetPage;
import dev.penstock.server.internal.console.page.AttentionPage;
import dev.penstock.server.internal.console.page.AuditPage;
import dev.penstock.server.internal.console.page.BackfillPage;
import dev.penstock.server.internal.console.page.CostPage;
import dev.penstock.server.internal.console.page.GraphPage;
import dev.penstock.server.internal.console.page.LivePage;
import dev.penstock.server.internal.console.page.PageParameters;
import dev.penstock.server.internal.console.page.PagedList;
import dev.penstock.server.internal.console.page.PipelinePage;
import dev.penstock.server.internal.console.page.PipelinesPage;
import dev.penstock.server.internal.console.page.PoolsPage;
import dev.penstock.server.internal.console.page.RunPage;
import dev.penstock.server.internal.console.page.RunsPage;
import dev.penstock.server.internal.console.page.SearchPage;
import dev.penstock.server.internal.console.page.StreamsPage;
import dev.penstock.server.internal.logs.ServerLogs;
import dev.penstock.server.internal.web.ApprovalDecider;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import dev.penstock.server.internal.web.HttpRoute;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Lists the routes of the console's pages and forms. */
public final class ConsoleRoutes {
  private ConsoleRoutes() {}

  public static List<HttpRoute> all(WorkerSettings settings) {
    FormActions actions = new FormActions(new ApprovalDecider(settings));
    ServerLogs logs = new ServerLogs(settings);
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
        signedIn(
            GET,
            PageRenderer.SCRIPT_PATH,
            (request, frame) -> PageRenderer.script(request.http()),
            "v"),
        signedIn(GET, "/search", ConsoleRoutes::search, "q"),
        page("/pipelines", "pipelines", PipelinesPage::of, "name", "cursor"),
        page("/pipelines/{id}", "pipeline", PipelinePage::of),
        signedIn(POST, "/pipelines/{id}/launch", ConsoleRoutes::launch),
        form("/pipelines/{id}/pause", actions::pause),
        form("/pipelines/{id}/resume", actions::resume),
        form("/pipelines/{id}/stop", actions::stop),
        page("/streams", "streams", StreamsPage::of),
        page("/pools", "pools", PoolsPage::of),
        page("/cost", "cost", CostPage::of, "from", "to", "owner", "pipeline"),
        page("/graph", "graph", GraphPage::of, "name", "owner", "asset", "cursor"),
        page("/runs", "runs", RunsPage::of, "pipeline", "status", "publication", "cursor"),
        page("/runs/{id}", "run", request -> RunPage.of(request, logs), "attempt", "offset"),
        form("/runs/{id}/cancel", actions::cancel),
        form("/runs/{id}/retry", actions::retry),
        page(
            "/assets",
            "assets",
            request -> PagedList.of(request, request.store().assets()::page),
            "cursor"),
        page("/assets/{id}", "asset", AssetPage::of, "year", "date", "partition", "cursor"),
        page("/backfills", "backfills", BackfillPage::list, "cursor"),
        page("/backfills/{id}", "backfill", BackfillPage::of, "standing", "cursor"),
        page("/approvals", "approvals", ApprovalsPage::of, "pending", "cursor"),
        page("/approvals/{id}", "approval", ApprovalPage::of),
        form("/approvals/{id}/approve", (request, form) -> actions.decide(request, form, true)),
        form("/approvals/{id}/reject", (request, form) -> actions.decide(request, form, false)),
        page("/audit", "audit", AuditPage::of, "actor", "action", "subject", "cursor"));
  }

  private static HttpRoute page(
      String path, String template, PageContent content, String... parameters) {
    return signedIn(
        GET,
        path,
        (request, frame) -> show(request, frame, template, content.read(request)),
        parameters);
  }

  /** Makes the route of a form. The action returns the address that the browser opens next. */
  private static HttpRoute form(
      String path, BiFunction<AuthenticatedRequest, PostedForm, String> action) {
    return signedIn(
        POST,
        path,
        (request, frame) ->
            PageRenderer.redirect(request.http(), action.apply(request, posted(request, frame))));
  }

  private interface PageContent {
    Object read(AuthenticatedRequest request) throws IOException;
  }

  private interface FramedHandler {
    void serve(AuthenticatedRequest request, PageFrame frame) throws IOException;
  }

  private static HttpRoute signedIn(
      HandlerType method, String path, FramedHandler handler, String... parameters) {
    return HttpRoute.page(
            method,
            path,
            request -> {
              PageFrame frame = PageFrame.enter(request);
              PageParameters.requireOnly(request.http(), parameters);
              handler.serve(request, frame);
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  private static PostedForm posted(AuthenticatedRequest request, PageFrame frame)
      throws IOException {
    CsrfProtection.requireOwnOrigin(request.http());
    PostedForm form = PostedForm.parse(request.body(PostedForm.MAX_BYTES));
    CsrfProtection.requireProof(form, frame.proof());
    return form;
  }

  private static void show(
      AuthenticatedRequest request, PageFrame frame, String template, Object page) {
    PageRenderer.show(
        request.http(),
        template,
        Map.of(
            "frame",
            page instanceof LivePage live ? frame.with(live.activity()) : frame,
            "page",
            page));
  }

  private static void search(AuthenticatedRequest request, PageFrame frame) {
    SearchPage page = SearchPage.of(request);
    page.onlyMatch()
        .ifPresentOrElse(
            link -> PageRenderer.redirect(request.http(), link),
            () -> show(request, frame, "search", page));
  }

  /** Shows a refused form again as it was filled in, since it has several fields to get right. */
  private static void launch(AuthenticatedRequest request, PageFrame frame) throws IOException {
    PostedForm form = posted(request, frame);
    PipelineSpec spec = PipelinePage.find(request, CallPermission.STEER, "launch a run").spec();
    try {
      PageRenderer.redirect(request.http(), LaunchForm.submit(request, form, spec));
    } catch (PipelineException e) {
      if (e.exitCode() != ExitCode.INVALID || e instanceof AccessDeniedException) {
        throw e;
      }
      PageRenderer.show(
          request.http().status(e instanceof HttpRefusal refusal ? refusal.status() : 400),
          "pipeline",
          Map.of(
              "frame",
              frame,
              "page",
              PipelinePage.of(request),
              "form",
              form,
              "problem",
              String.valueOf(e.getMessage())));
    }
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
