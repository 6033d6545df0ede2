package dev.penstock.server.internal.metrics;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.time.CronSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Works out by when the deployed definitions expect each asset to be published. Thread-safe. */
final class FreshnessDeadlines {
  private static final String DEPLOYED =
      """
      SELECT p.pipeline_id,
        (SELECT definition_digest FROM pipeline_deployment d
         WHERE d.pipeline_id = p.pipeline_id AND d.revision = p.revision) AS digest,
        (SELECT deployed_at FROM pipeline_deployment d
         WHERE d.pipeline_id = p.pipeline_id ORDER BY revision LIMIT 1) AS since
      FROM pipeline_deployed p
      """;
  private static final String ASSETS =
      """
      SELECT asset, producer,
        (SELECT max(published_at) FROM pipeline_version v WHERE v.asset = a.asset) AS published_at
      FROM pipeline_asset a
      WHERE deprecated_at IS NULL AND ({scope producer} OR (producer IS NULL AND EXISTS (
        SELECT 1 FROM pipeline_reader r WHERE r.asset = a.asset AND {scope r.pipeline_id})))
      ORDER BY asset
      """;

  private record ZonedCron(String expression, ZoneId zone) {}

  /** The parts of a definition that set deadlines. */
  private record FreshnessTerms(
      Optional<ZonedCron> timetable, Set<String> outputs, Map<String, Duration> required) {}

  public record DeployedDigest(String pipelineId, String digest, Instant since) {}

  private record ReaderRequirement(Duration within, Instant since) {}

  private record CronCycle(ZonedCron timetable, Instant after) {}

  private record CycleDeadline(CronCycle cycle, Instant time) {}

  /**
   * Parsing definitions and stepping through crons would be most of a scrape, so what the last one
   * worked out is kept. Neither can go stale: each is kept with all that it depends on.
   */
  private volatile Map<String, FreshnessTerms> knownTerms = Map.of();

  private final Map<String, CycleDeadline> knownDeadlines = new ConcurrentHashMap<>();

  /** Leaves out deprecated assets, and those of isolated backfills. */
  List<AssetFreshness> read(StoreTx tx) {
    Map<String, FreshnessTerms> terms = new HashMap<>();
    Map<String, DeployedDigest> pipelines = new HashMap<>();
    Map<String, List<ReaderRequirement>> needs = new HashMap<>();
    for (DeployedDigest each :
        tx.query(DEPLOYED).map(ConstructorMapper.of(DeployedDigest.class)).list()) {
      FreshnessTerms own =
          Optional.ofNullable(knownTerms.get(each.digest()))
              .orElseGet(() -> terms(DefinitionRepository.get(tx, each.digest())));
      terms.put(each.digest(), own);
      pipelines.put(each.pipelineId(), each);
      own.required()
          .forEach(
              (asset, within) ->
                  needs
                      .computeIfAbsent(asset, unused -> new ArrayList<>())
                      .add(new ReaderRequirement(within, each.since())));
    }
    knownTerms = terms;
    Map<ZonedCron, CronSchedule> crons = new HashMap<>();
    return tx.query(ASSETS)
        .setFetchSize(1_000)
        .map(
            (row, context) -> {
              String asset = row.getString("asset");
              Optional<String> producer = ResultColumns.text(row, "producer");
              Optional<Instant> published = ResultColumns.time(row, "published_at");
              return new AssetFreshness(
                  asset,
                  producer,
                  published,
                  needs.getOrDefault(asset, List.of()).stream()
                      .map(need -> published.orElse(need.since()).plus(need.within()))
                      .min(Comparator.naturalOrder()),
                  producer
                      .map(pipelines::get)
                      .flatMap(
                          by -> cycle(asset, published, by, requireNonNull(terms.get(by.digest()))))
                      .map(cycle -> end(asset, cycle, crons)));
            })
        .filter(each -> !BackfillIsolation.isIsolated(each.asset()))
        .withStream(all -> all.limit(MetricsQueries.MAX_ROWS + 1).toList());
  }

  /** The asset's current cycle. Firings before the first deployment do not count. */
  private static Optional<CronCycle> cycle(
      String asset, Optional<Instant> published, DeployedDigest producer, FreshnessTerms terms) {
    Instant after = published.filter(producer.since()::isBefore).orElse(producer.since());
    return terms
        .timetable()
        .filter(unused -> terms.outputs().contains(asset))
        .map(timetable -> new CronCycle(timetable, after.truncatedTo(ChronoUnit.MINUTES)));
  }

  /** A firing has until the next to publish, so a run that takes its time is not late. */
  private Instant end(String asset, CronCycle cycle, Map<ZonedCron, CronSchedule> crons) {
    CycleDeadline known = knownDeadlines.get(asset);
    if (known == null || !known.cycle().equals(cycle)) {
      CronSchedule cron =
          crons.computeIfAbsent(
              cycle.timetable(), key -> CronSchedule.parse(key.expression(), key.zone()));
      known = new CycleDeadline(cycle, cron.next(cron.next(cycle.after())));
      knownDeadlines.put(asset, known);
    }
    return known.time();
  }

  private static FreshnessTerms terms(PipelineSpec spec) {
    Map<String, Duration> required = new HashMap<>();
    spec.inputs()
        .forEach(
            input -> input.freshness().ifPresent(within -> required.put(input.asset(), within)));
    return new FreshnessTerms(
        spec.schedule()
            .expression()
            .filter(unused -> spec.schedule().type() == ScheduleSpec.Type.CRON)
            .map(expression -> new ZonedCron(expression, spec.timeline().zone())),
        spec.outputs().stream().map(OutputSpec::asset).collect(Collectors.toUnmodifiableSet()),
        Map.copyOf(required));
  }
}
