package dev.penstock.server.internal.console;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.web.Decisions;
import dev.penstock.server.internal.web.Refusal;
import dev.penstock.server.internal.web.Route;
import dev.penstock.server.internal.web.Visit;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The console's pages and forms. */
public final class ConsoleRoutes {
  private ConsoleRoutes() {}

  public static List<Route> all(WorkerSettings settings) {
    Actions actions = new Actions(new Decisions(settings));
    return List.of(
        Route.open(
                GET,
                SignIn.PATH,
                (http, reception) -> {
                  Asked.requireOnly(http, "next");
                  SignIn.show(http, Optional.empty());
                })
            .onRefusal(SignIn::refuse),
        Route.open(POST, SignIn.PATH, SignIn::submit).onRefusal(SignIn::refuse),
        form("/sign-out", (visit, form) -> SignIn.signOut(visit)),
        page("/", "attention", AttentionPage::of),
        page("/runs", "runs", RunsPage::of, "pipeline", "status", "publication", "cursor"),
        page("/runs/{id}", "run", RunPage::of),
        form("/runs/{id}/cancel", actions::cancel),
        form("/runs/{id}/retry", actions::retry),
        page(
            "/assets",
            "assets",
            visit -> Listing.of(visit, visit.store().assets()::page),
            "cursor"),
        page("/assets/{id}", "asset", AssetPage::of, "year", "date", "partition", "cursor"),
        page(
            "/backfills",
            "backfills",
            visit -> Listing.of(visit, visit.store().backfills()::page),
            "cursor"),
        page("/backfills/{id}", "backfill", BackfillPage::of, "standing", "cursor"),
        page("/approvals", "approvals", ApprovalsPage::of, "pending", "cursor"),
        page("/approvals/{id}", "approval", ApprovalsPage::one),
        form("/approvals/{id}/approve", actions::approve),
        form("/approvals/{id}/reject", actions::reject),
        page("/audit", "audit", AuditPage::of, "actor", "action", "subject", "cursor"));
  }

  private static Route page(
      String path, String template, Function<Visit, Object> content, String... parameters) {
    return Route.page(
            GET,
            path,
            visit -> {
              Frame frame = Frame.enter(visit);
              Asked.requireOnly(visit.http(), parameters);
              Pages.show(
                  visit.http(), template, Map.of("frame", frame, "page", content.apply(visit)));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  /** The action returns where the browser goes next. */
  private static Route form(String path, BiFunction<Visit, Form, String> action) {
    return Route.page(
            POST,
            path,
            visit -> {
              Frame frame = Frame.enter(visit);
              CrossSite.requireOwnOrigin(visit.http());
              Form form = Form.parse(visit.body(Form.MAX_BYTES));
              CrossSite.requireProof(form, frame.proof());
              Asked.requireOnly(visit.http());
              Pages.redirect(visit.http(), action.apply(visit, form));
            })
        .onRefusal(ConsoleRoutes::refuse);
  }

  private static void refuse(Context http, Refusal refusal) {
    if (refusal.status() == 401) {
      SignIn.demand(http);
      return;
    }
    http.status(refusal.status());
    Pages.show(
        http,
        "refusal",
        Map.of("frame", Frame.of(http), "refusal", refusal, "back", Links.pageOf(http)));
  }
}
