package dev.penstock.controlplane.internal.jdbc.overdue;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.alert.TroubleRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.overdue.WatchRepository.StaleEpisode;
import dev.penstock.controlplane.internal.jdbc.run.RunAlerts;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.controlplane.internal.jdbc.stream.StreamStatuses;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Queues the alerts about a stream's health. An incident lasts until the stream has been healthy
 * for a while without a break, and within it each of DOWN, STALLED and LAGGING is told once.
 */
final class StreamHealthCheck {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(15);

  /** Trouble that is over within this time is no news. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private static final String CALM = StreamHealth.HEALTHY.name();

  private final StoreTx tx;
  private final RunRow run;
  private final AlertSource source;
  private final StreamStatus status;
  private final Instant now;

  /** By health: since when the incident has had it, or for HEALTHY, since when it has been calm. */
  private final Map<String, StaleEpisode> episodes;

  private StreamHealthCheck(StoreTx tx, RunRow run, Map<String, StaleEpisode> episodes) {
    this.tx = tx;
    this.run = run;
    this.episodes = episodes;
    source =
        new AlertSource(
            RunRepository.definition(tx, run),
            Optional.empty(),
            Optional.of(run.runId()),
            Optional.empty(),
            false);
    status = StreamStatuses.of(tx, run);
    now = EpochMicros.toInstant(tx.now());
  }

  static void look(StoreTx tx, String pipelineId) {
    String name = StreamStateRepository.name(pipelineId);
    WatchRepository.lookAgainAt(tx, name, EpochMicros.toInstant(tx.now()).plus(BETWEEN_LOOKS));
    Optional<RunRow> run =
        StreamStatuses.latestRun(tx, pipelineId)
            .filter(it -> !RunRepository.definition(tx, it).alerts().isEmpty());
    if (run.isPresent()) {
      Map<String, StaleEpisode> before = WatchRepository.episodes(tx, name);
      Map<String, StaleEpisode> after = new HashMap<>(before);
      new StreamHealthCheck(tx, run.get(), after).check();
      if (!after.equals(before)) {
        WatchRepository.saveEpisodes(tx, name, after.values());
      }
    }
  }

  private void check() {
    // A job that is starting counts as healthy, and has yet to show that it works.
    if (status.health() != StreamHealth.HEALTHY || status.lag().isEmpty()) {
      episodes.remove(CALM);
    }
    switch (status.health()) {
      case STOPPED -> episodes.clear();
      case BLOCKED -> episodes.values().removeIf(episode -> !episode.told());
      case DOWN -> unwell(AlertOccasion.DOWN);
      case STALLED -> unwell(AlertOccasion.STALLED);
      case LAGGING -> lagging();
      case HEALTHY -> status.lag().ifPresent(known -> calm());
    }
  }

  private void unwell(AlertOccasion occasion) {
    StaleEpisode episode =
        episodes.computeIfAbsent(occasion.name(), key -> new StaleEpisode(key, now, false));
    if (episode.told() || episode.since().plus(GRACE).isAfter(now)) {
      return;
    }
    episodes.put(occasion.name(), new StaleEpisode(occasion.name(), episode.since(), true));
    String cause = "It is " + occasion.word() + ": " + status.cause() + ".";
    List<String> next =
        List.of("pipeline streams show " + run.pipelineId(), "pipeline runs show " + run.runId());
    tx.inBatch(
        writes -> {
          if (run.status() == RunStatus.FAILED) {
            source.queueUnlessTold(writes, occasion, AlertOccasion.FAILED, cause, next);
          } else {
            source.queue(writes, occasion, cause, next);
          }
          if (!NotifyRule.channels(source.spec(), occasion).isEmpty()) {
            TroubleRepository.open(writes, source);
          }
        });
  }

  /**
   * A job that has worked through its backlog for a while is no longer down, so its death is news
   * again.
   */
  private void lagging() {
    Instant lately = now.minus(RunAlerts.STREAM_CALM);
    if (RunRepository.attemptStart(tx, run).isBefore(lately)) {
      episodes.remove(AlertOccasion.DOWN.name());
    }
    unwell(AlertOccasion.LAGGING);
  }

  private void calm() {
    Instant since =
        episodes.computeIfAbsent(CALM, key -> new StaleEpisode(key, now, false)).since();
    if (!since.plus(GRACE).isAfter(now)) {
      episodes.values().removeIf(episode -> !episode.told() && !episode.asset().equals(CALM));
    }
    // A run that began since the last look may follow trouble that no look has seen.
    Instant started = RunRepository.attemptStart(tx, run);
    if (!Collections.max(List.of(since, started)).plus(RunAlerts.STREAM_CALM).isAfter(now)) {
      episodes.keySet().retainAll(Set.of(CALM));
      if (TroubleRepository.close(tx, source)) {
        tx.inBatch(
            writes ->
                source.queue(
                    writes,
                    AlertOccasion.RECOVERED,
                    "It has been healthy for "
                        + SafeText.duration(RunAlerts.STREAM_CALM)
                        + ", and keeps up with its input.",
                    List.of("pipeline streams show " + run.pipelineId())));
      }
    }
  }
}
