package dev.penstock.controlplane.internal.jdbc.overdue;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.overdue.WatchRepository.StaleEpisode;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.AssetState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Queues one alert for each time that an asset of a pipeline becomes stale. That is an output whose
 * state is STALE, or an output or input that is older than a reader's {@code freshness_required}.
 */
final class StaleAssetCheck {
  /** A triggered pipeline is stale whenever an input is published, until it has run. */
  private static final Duration TRIGGER_GRACE = Duration.ofMinutes(15);

  /** A pipeline that reads its own output has a chain of runs as long as its history. */
  private static final int MAX_DEPTH = 50;

  /** An asset that was never published has been old since the reader was first deployed. */
  private static final String LAST_PUBLISHED =
      """
      SELECT coalesce(
        (SELECT max(published_at) FROM pipeline_version WHERE asset = :asset),
        (SELECT deployed_at FROM pipeline_deployment WHERE pipeline_id = :reader ORDER BY revision LIMIT 1))
      """;

  private final StoreTx tx;
  private final PipelineSpec spec;
  private final Instant now;
  private final AssetStates states;
  private final Map<String, StaleEpisode> before;
  private final Map<String, StaleEpisode> after = new HashMap<>();

  StaleAssetCheck(StoreTx tx, PipelineSpec spec) {
    this.tx = tx;
    this.spec = spec;
    now = EpochMicros.toInstant(tx.now());
    states = new AssetStates(tx, MAX_DEPTH);
    before = WatchRepository.episodes(tx, spec.pipelineId());
  }

  void check() {
    spec.outputs().forEach(output -> checkOutput(output.asset()));
    for (InputSpec input : spec.inputs()) {
      if (input.external().isEmpty() && !after.containsKey(input.asset())) {
        tooOld(input.asset(), spec).ifPresent(cause -> stale(input.asset(), cause, Duration.ZERO));
      }
    }
    if (!after.equals(before)) {
      WatchRepository.saveEpisodes(tx, spec.pipelineId(), after.values());
    }
  }

  private void checkOutput(String asset) {
    StoredStatus status = states.ofAsset(asset);
    Optional<String> old =
        readers(asset).stream().flatMap(reader -> tooOld(asset, reader).stream()).findFirst();
    if (old.isPresent()) {
      stale(asset, old.get(), Duration.ZERO);
    } else if (status.state() == AssetState.STALE) {
      boolean triggered = spec.schedule().type() == ScheduleSpec.Type.ASSET;
      stale(
          asset, "It is stale: " + status.cause() + ".", triggered ? TRIGGER_GRACE : Duration.ZERO);
    } else if (status.state() == AssetState.MATERIALIZING) {
      // The run that is writing it may fail, so the episode has not ended yet.
      Optional.ofNullable(before.get(asset)).ifPresent(episode -> after.put(asset, episode));
    }
  }

  private void stale(String asset, String cause, Duration grace) {
    StaleEpisode episode = before.getOrDefault(asset, new StaleEpisode(asset, now, false));
    boolean tell = !episode.told() && !episode.since().plus(grace).isAfter(now);
    if (tell) {
      tx.inBatch(writes -> AlertSource.of(spec).stale(writes, asset, cause));
    }
    after.put(asset, new StaleEpisode(asset, episode.since(), episode.told() || tell));
  }

  private Optional<String> tooOld(String asset, PipelineSpec reader) {
    return reader.inputs().stream()
        .filter(input -> input.asset().equals(asset))
        .flatMap(input -> input.freshness().stream())
        .filter(within -> lastPublished(asset, reader).plus(within).isBefore(now))
        .filter(within -> states.deprecation(asset).isEmpty())
        .map(
            within ->
                "It has not been published for more than %s, which is the freshness_required of %s."
                    .formatted(SafeText.duration(within), reader.pipelineId()))
        .findFirst();
  }

  private Instant lastPublished(String asset, PipelineSpec reader) {
    return tx.query(LAST_PUBLISHED)
        .bind("asset", asset)
        .bind("reader", reader.pipelineId())
        .mapTo(Instant.class)
        .one();
  }

  private List<PipelineSpec> readers(String asset) {
    return tx
        .query("SELECT pipeline_id FROM pipeline_reader WHERE asset = :asset ORDER BY pipeline_id")
        .bind("asset", asset)
        .mapTo(String.class)
        .list()
        .stream()
        .flatMap(id -> DeploymentRepository.find(tx, id).stream())
        .map(StoredDeployment::spec)
        .toList();
  }
}
