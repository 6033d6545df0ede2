package dev.penstock.controlplane.internal.jdbc.query;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.jdbc.catalog.AssetDependencies;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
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

/** Holds each asset against what the deployed definitions expect of it. Thread-safe. */
final class AssetExpectations {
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

  private record Timetable(String expression, ZoneId zone) {}

  /** The little that is needed of a definition. */
  private record Terms(
      Optional<Timetable> timetable, Set<String> outputs, Map<String, Duration> required) {}

  private record Deployed(String pipelineId, String digest, Instant since) {}

  private record Need(Duration within, Instant since) {}

  private record Cycle(Timetable timetable, Instant after) {}

  private record Deadline(Cycle cycle, Instant time) {}

  /**
   * Parsing definitions and stepping through crons would be most of a scrape, so what the last one
   * worked out is kept. Neither can go stale: each is kept with all that it depends on.
   */
  private volatile Map<String, Terms> knownTerms = Map.of();

  private final Map<String, Deadline> knownDeadlines = new ConcurrentHashMap<>();

  /** Without deprecated assets, and those of isolated backfills. */
  List<AssetFreshness> read(StoreTx tx) {
    Map<String, Terms> terms = new HashMap<>();
    Map<String, Deployed> pipelines = new HashMap<>();
    Map<String, List<Need>> needs = new HashMap<>();
    for (Deployed each : deployed(tx)) {
      Terms own =
          Optional.ofNullable(knownTerms.get(each.digest()))
              .orElseGet(() -> terms(DefinitionRepository.get(tx, each.digest())));
      terms.put(each.digest(), own);
      pipelines.put(each.pipelineId(), each);
      own.required()
          .forEach(
              (asset, within) ->
                  needs
                      .computeIfAbsent(asset, unused -> new ArrayList<>())
                      .add(new Need(within, each.since())));
    }
    knownTerms = terms;
    Map<Timetable, CronSchedule> crons = new HashMap<>();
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
        .filter(each -> !AssetDependencies.isIsolated(each.asset()))
        .withStream(all -> all.limit(StoreFigures.MAX_ROWS + 1).toList());
  }

  /** Firings before the first deployment do not count. */
  private static Optional<Cycle> cycle(
      String asset, Optional<Instant> published, Deployed producer, Terms terms) {
    Instant after = published.filter(producer.since()::isBefore).orElse(producer.since());
    return terms
        .timetable()
        .filter(unused -> terms.outputs().contains(asset))
        .map(timetable -> new Cycle(timetable, after.truncatedTo(ChronoUnit.MINUTES)));
  }

  /** A firing has until the next to publish, so a run that takes its time is not late. */
  private Instant end(String asset, Cycle cycle, Map<Timetable, CronSchedule> crons) {
    Deadline known = knownDeadlines.get(asset);
    if (known == null || !known.cycle().equals(cycle)) {
      CronSchedule cron =
          crons.computeIfAbsent(cycle.timetable(), key -> CronSchedule.parse(key.expression(), key.zone()));
      known = new Deadline(cycle, cron.next(cron.next(cycle.after())));
      knownDeadlines.put(asset, known);
    }
    return known.time();
  }

  private static List<Deployed> deployed(StoreTx tx) {
    return tx.query(DEPLOYED)
        .map(
            (row, context) ->
                new Deployed(
                    row.getString("pipeline_id"),
                    row.getString("digest"),
                    EpochMicros.toInstant(row.getLong("since"))))
        .list();
  }

  private static Terms terms(PipelineSpec spec) {
    Map<String, Duration> required = new HashMap<>();
    spec.inputs()
        .forEach(
            input -> input.freshness().ifPresent(within -> required.put(input.asset(), within)));
    return new Terms(
        spec.schedule()
            .expression()
            .filter(unused -> spec.schedule().type() == ScheduleSpec.Type.CRON)
            .map(expression -> new Timetable(expression, spec.timeline().zone())),
        spec.outputs().stream().map(OutputSpec::asset).collect(Collectors.toUnmodifiableSet()),
        Map.copyOf(required));
  }
}
