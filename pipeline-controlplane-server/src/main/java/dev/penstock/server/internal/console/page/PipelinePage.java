package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.spec.DefinitionDiff;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.access.CallPermission;
import dev.penstock.server.internal.access.CallSubject;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.PipelineCatalog;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.console.query.VisibleAssetStates;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The page of one pipeline.
 *
 * @param states those of its inputs and outputs that the store has, and that the visitor may see
 */
public record PipelinePage(
    PipelineCatalog.PipelineOverview pipeline,
    PagedList<RunRecord> runs,
    Map<String, AssetState> states,
    Optional<StreamSection> stream,
    PricedUsage usedThisMonth,
    Instant now,
    RunActivity activity)
    implements LivePage {
  private static final int CHARTED_RUNS = 60;
  private static final int LISTED_RUNS = 10;
  private static final int NEXT_RUNS = 5;

  /** A time at which the schedule fires, and the interval that its run covers. */
  public record UpcomingRun(Instant at, String covers) {}

  public static PipelinePage of(AuthenticatedRequest request) {
    // This is read first, so that a run which ends meanwhile cannot leave the page behind.
    RunActivity activity =
        RunActivity.of(
            request.unguarded(),
            Optional.of(PageParameters.id(request)).filter(NameRules::isValid));
    PipelineCatalog.PipelineOverview pipeline =
        find(request, CallPermission.READ, "show a pipeline");
    List<String> assets =
        Stream.concat(
                pipeline.spec().inputs().stream().map(InputSpec::asset),
                pipeline.spec().outputs().stream().map(OutputSpec::asset))
            .toList();
    Instant now = new OutstandingWork(request.unguarded()).now();
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    Optional<StreamSection> stream = StreamSection.find(request, pipeline.name());
    return new PipelinePage(
        pipeline,
        PagedList.whole(request.store().runs().list(pipeline.name(), LISTED_RUNS)),
        VisibleAssetStates.of(request.unguarded(), assets),
        stream,
        request.store().costs().byMonth(today, today, Optional.of(pipeline.name())).stream()
            .map(MonthlyCost::used)
            .reduce(PricedUsage.NONE, PricedUsage::plus),
        now,
        stream.isPresent() && activity == RunActivity.NONE ? RunActivity.WAITING : activity);
  }

  /** Looks up the pipeline in the path, after checking the visitor's role and scope. */
  public static PipelineCatalog.PipelineOverview find(
      AuthenticatedRequest request, CallPermission permission, String action) {
    request
        .guard()
        .require(
            permission,
            new CallSubject(CallSubject.Kind.PIPELINE, PageParameters.id(request)),
            action);
    return PageParameters.find(
        request,
        "pipeline",
        name -> new PipelineCatalog(request.unguarded()).find(name, CHARTED_RUNS));
  }

  /** The next firings of the deployed schedule. The first is in the past if it is overdue. */
  public List<UpcomingRun> upcoming() {
    PipelineSpec spec = pipeline.spec();
    if (pipeline.nextFiring().isEmpty()) {
      return List.of();
    }
    return Stream.iterate(
            pipeline.nextFiring().get(), spec.schedule().cron(spec.timeline()).orElseThrow()::next)
        .limit(NEXT_RUNS)
        .map(
            at ->
                new UpcomingRun(
                    at,
                    DisplayText.covers(
                        spec.schedule().covered(spec.timeline(), at), spec.timeline().zone())))
        .toList();
  }

  /** The keys of the definition that have a value. */
  public Map<String, String> definition() {
    Map<String, String> keys = DefinitionDiff.byKey(pipeline.definition());
    keys.values().removeIf(String::isEmpty);
    if (pipeline.spec().isStream()) {
      keys.keySet()
          .removeIf(
              key ->
                  key.startsWith("schedule.")
                      || key.equals("runtime_config.timeout")
                      || key.contains(".retain."));
    }
    return keys;
  }

  public boolean writesPartitions() {
    return pipeline.spec().outputs().stream().anyMatch(output -> output.partitionKey().isPresent());
  }
}
