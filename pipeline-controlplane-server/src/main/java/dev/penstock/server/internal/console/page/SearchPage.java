package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.query.NameSearch;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.PipelineCatalog;
import dev.penstock.server.internal.console.query.VisibleAssetStates;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The page of what a search has found.
 *
 * @param hasMore whether more pipelines or assets match than are shown
 */
public record SearchPage(
    String text,
    List<PipelineCatalog.PipelineOverview> pipelines,
    Map<String, AssetState> assets,
    List<RunRecord> runs,
    List<Backfill> backfills,
    boolean hasMore,
    Instant now) {
  private static final int SHOWN = 30;

  public static SearchPage of(AuthenticatedRequest request) {
    request.guard().require(CallPermission.READ, "search");
    String text = PageParameters.text(request, "q").orElse("");
    Instant now = new OutstandingWork(request.unguarded()).now();
    if (text.isEmpty()) {
      return new SearchPage(text, List.of(), Map.of(), List.of(), List.of(), false, now);
    }
    ResultPage<PipelineCatalog.PipelineOverview> pipelines =
        new PipelineCatalog(request.unguarded())
            .page(text, PipelinesPage.RUNS, Optional.empty(), SHOWN);
    NameSearch search = new NameSearch(request.unguarded());
    List<String> assets = search.assets(text, SHOWN + 1);
    // An id that was copied from a list starts with the sign that shortened it.
    String id = text.replaceFirst("^…", "");
    return new SearchPage(
        text,
        pipelines.items(),
        new TreeMap<>(VisibleAssetStates.of(request.unguarded(), DisplayText.first(SHOWN, assets))),
        search.runIds(id).stream()
            .flatMap(each -> request.store().runs().find(each).stream())
            .toList(),
        search.backfillIds(id).stream()
            .flatMap(each -> request.store().backfills().find(each).stream())
            .toList(),
        pipelines.next().isPresent() || assets.size() > SHOWN,
        now);
  }

  public int count() {
    return pipelines.size() + assets.size() + runs.size() + backfills.size();
  }

  /** The page of the run or backfill whose id was pasted, if nothing else matches. */
  public Optional<String> onlyMatch() {
    return Stream.concat(
            runs.stream().map(run -> PageLinks.run(run.runId())),
            backfills.stream().map(backfill -> PageLinks.backfill(backfill.id())))
        .filter(unused -> count() == 1)
        .findAny();
  }
}
