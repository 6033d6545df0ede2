package dev.penstock.testkit.simulation;

import static dev.penstock.testkit.store.stream.StreamTestBase.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plays one seeded history of a stream, its operators and its hourly report, and checks it after
 * every action.
 */
final class StreamHistory implements AutoCloseable {
  enum StreamAction {
    PRODUCE(8),
    LAUNCH(6),
    ADVANCE(40),
    KILL(1),
    SHUT_DOWN(1),
    OUTLAST_LEASE(3),
    WAIT_DAYS(1),
    APPROVE(4),
    REJECT(1),
    ASK_RESET(1),
    STOP(1),
    CANCEL(1),
    RETRY(1),
    RELEASE(4),
    UPGRADE(1),
    PRUNE(1),
    BACK_UP(1),
    RESTORE(1),
    REPORT(4);

    private final int weight;

    StreamAction(int weight) {
      this.weight = weight;
    }
  }

  private static final int ACTIONS = 80;
  private static final List<StreamAction> BY_WEIGHT =
      Stream.of(StreamAction.values())
          .flatMap(action -> Collections.nCopies(action.weight, action).stream())
          .toList();

  /** What has happened, in order. */
  final List<String> events = new ArrayList<>();

  /** What is left out of a history on Flink, whose resets and releases need Flink's own files. */
  private static final Set<StreamAction> NOT_ON_FLINK =
      Set.of(StreamAction.ASK_RESET, StreamAction.RELEASE, StreamAction.BACK_UP);

  private final boolean onFlink;
  private final Random random;
  private final SimulationWorkbench bench;
  private final StoreSite site;
  private final Path backup;
  private final ModelTopics topics = new ModelTopics();
  private final List<SimulatedStreamJob> jobs = new ArrayList<>();
  private final Deque<Runnable> release = new ArrayDeque<>();
  private final HourlyReports reports;
  private RuntimeStore store;
  private RuntimeStore approver;
  private long now = RulesModel.START;
  private Instant eventTime = Instant.ofEpochSecond(RulesModel.START).minus(Duration.ofDays(30));
  private int version = 1;
  private long approvedViolations;
  private boolean restored;

  StreamHistory(long seed, SimulationWorkbench bench) throws IOException, SQLException {
    random = new Random(seed);
    onFlink = seed % 3 == 2;
    this.bench = bench;
    bench.clear(OutputKind.FOLDER);
    site = bench.sites.get(0);
    backup = bench.folder.resolve("backup");
    reports = new HourlyReports(bench, topics, eventTime, events::add);
    site.setTime(now);
    connect();
  }

  void play() throws IOException, SQLException {
    launch();
    for (int i = 0; i < ACTIONS; i++) {
      StreamAction action = BY_WEIGHT.get(random.nextInt(BY_WEIGHT.size()));
      events.add(action.name());
      try {
        act(action);
      } catch (PipelineException e) {
        assertThat(e)
            .hasMessageMatching(
                "(?s).*(job holds it|has gone on|has moved on|already ended|Cannot retry|Cannot go on with).*");
        events.add("refused");
        release.clear();
      }
      check();
    }
    drain();
  }

  @Override
  public void close() {
    store.close();
    approver.close();
  }

  private void act(StreamAction action) throws IOException, SQLException {
    jobs.removeIf(SimulatedStreamJob::hasEnded);
    if (onFlink && NOT_ON_FLINK.contains(action)) {
      store.streams().savepoint(STREAM);
      return;
    }
    switch (action) {
      case PRODUCE -> produce();
      case LAUNCH -> launch();
      case ADVANCE ->
          anyJob()
              .ifPresent(
                  job -> IntStream.rangeClosed(0, random.nextInt(3)).forEach(i -> job.advance()));
      case KILL -> anyJob().ifPresent(jobs::remove);
      case SHUT_DOWN -> anyJob().ifPresent(SimulatedStreamJob::shutDown);
      case OUTLAST_LEASE -> pass(Duration.ofMinutes(3));
      case WAIT_DAYS -> pass(Duration.ofHours(4 + random.nextInt(300)));
      case APPROVE -> status().approvalId().ifPresent(this::approve);
      case REJECT -> status().approvalId().ifPresent(id -> approver.consent().reject(id, "no"));
      case ASK_RESET ->
          askReset(
              random.nextBoolean() ? ResetTarget.ResetKind.EARLIEST : ResetTarget.ResetKind.LATEST);
      case STOP -> store.streams().stop(STREAM, "upkeep");
      case CANCEL -> store.runs().cancel(status().runId(), "upkeep");
      case RETRY -> store.runs().retry(status().runId(), "again");
      case RELEASE -> advanceRelease();
      case UPGRADE -> version++;
      case PRUNE -> prune();
      case BACK_UP -> {
        Files.deleteIfExists(backup);
        site.backUp(store, backup, false);
      }
      case RESTORE -> restore();
      case REPORT -> {
        // A restored store must first adopt the report's folder, which the batch histories cover.
        if (!restored) {
          reports.launch(store, random);
        }
      }
    }
  }

  /** One record in eight is late by up to three hours. */
  private void produce() {
    for (int left = random.nextInt(6); left >= 0; left--) {
      eventTime = eventTime.plusSeconds(random.nextInt(1_800));
      Instant time = eventTime.minusSeconds(random.nextInt(8) == 0 ? random.nextInt(10_800) : 0);
      topics.input.add(new ModelTopics.ModelRecord(time, random.nextInt(12) == 0));
    }
  }

  private void launch() throws IOException {
    ScriptedStream stream =
        new ScriptedStream(
            store,
            bench.definition(
                "owner: data\nversion: "
                    + version
                    + "\n"
                    + ScriptedStream.YAML.replace("kafka", onFlink ? "flink" : "kafka")));
    jobs.add(new SimulatedStreamJob(stream, store.streams(), topics, random, events::add, onFlink));
  }

  /** The latest launch is the likeliest, since it is the one that may hold the stream. */
  private Optional<SimulatedStreamJob> anyJob() {
    return jobs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            jobs.get(random.nextInt(3) == 0 ? random.nextInt(jobs.size()) : jobs.size() - 1));
  }

  private void approve(String id) {
    Approval approval = approver.consent().approve(id, "approval " + id, false).approval();
    if (approval.kind() == Approval.Kind.PUBLISH) {
      StepRange blocked =
          history().stream()
              .filter(it -> approval.version().orElseThrow().equals(it.version().version()))
              .findFirst()
              .orElseThrow()
              .steps();
      approvedViolations +=
          ModelTopics.countBad(
              topics.input.subList(
                  (int) ScriptedStream.offset(blocked.from()),
                  (int) ScriptedStream.offset(blocked.to())));
    }
  }

  private String askReset(ResetTarget.ResetKind kind) {
    return store.streams().reset(STREAM, ResetTarget.of(kind), "move it").id();
  }

  /**
   * A release reads the state, fences and reads the marker, and tells the store. Jobs may act in
   * between.
   */
  private void advanceRelease() {
    if (!release.isEmpty()) {
      release.remove().run();
      return;
    }
    long nextStep = store.streams().abandoned(STREAM).state().nextStep();
    release.add(
        () -> {
          topics.fence();
          Optional<StepMarker> marker = topics.marker();
          release.add(
              () -> {
                store.streams().release(STREAM, nextStep, marker);
                events.add("released");
              });
        });
  }

  private void prune() {
    store.maintenance().prune(Duration.ofHours(1));
    for (StepRecord record : history()) {
      record
          .steps()
          .approvalId()
          .filter(id -> record.version().publication() == Publication.PUBLISHED)
          .ifPresent(
              id ->
                  assertThat(store.approvals().find(id))
                      .as("the approval of " + record)
                      .isPresent());
    }
  }

  private void restore() throws IOException, SQLException {
    if (Files.exists(backup)) {
      close();
      jobs.clear();
      release.clear();
      site.restore(backup, false);
      connect();
      restored = true;
      events.add("restored");
    }
  }

  private void check() {
    assertThat(ModelTopics.countBad(topics.output))
        .as("the violations that readers see")
        .isLessThanOrEqualTo(approvedViolations);
    List<StepRecord> confirmed = new ArrayList<>();
    for (StepRecord record : history()) {
      boolean published = record.version().publication() == Publication.PUBLISHED;
      if (published || !restored) {
        assertThat(topics.committed.containsKey(record.version().version()))
            .as("whether this has committed: " + record)
            .isEqualTo(published);
      }
      if (published) {
        confirmed.add(0, record);
      }
    }
    StreamPosition position = StreamPosition.NONE;
    for (StepRecord record : confirmed) {
      assertThat(record.steps().from()).as("where this begins: " + record).isEqualTo(position);
      position = record.steps().to();
    }
    assertThat(status().position()).isEqualTo(position);
    if (!restored) {
      int rows =
          confirmed.isEmpty()
              ? 0
              : topics.committed.get(confirmed.get(confirmed.size() - 1).version().version());
      assertThat(confirmed.stream().mapToLong(it -> it.version().recordCount().orElseThrow()).sum())
          .as("the rows in the store's history")
          .isEqualTo(rows);
      reports.check(store, rows);
    }
  }

  /**
   * Whatever has happened, an operator who follows the messages gets the stream to the end of its
   * input.
   */
  private void drain() throws IOException {
    jobs.clear();
    for (int round = 0; round < 40; round++) {
      pass(Duration.ofMinutes(3));
      RunRecord run = store.runs().find(status().runId()).orElseThrow();
      if (run.failure().filter(it -> it.message().contains("--to committed")).isPresent()) {
        approve(askReset(ResetTarget.ResetKind.COMMITTED));
      } else if (run.publication() == Publication.BLOCKED) {
        approve(run.approvalId().orElseThrow());
      } else if (run.status() == RunStatus.CANCELLED || run.publication() == Publication.REJECTED) {
        store.runs().retry(run.runId(), "go on");
      }
      launch();
      SimulatedStreamJob job = jobs.remove(0);
      for (int calls = 1; !job.hasEnded(); calls++) {
        job.advance();
        if (calls >= 6 && job.isBetweenSteps() && topics.position() == topics.input.size()) {
          check();
          assertThat(ScriptedStream.offset(status().position())).isEqualTo(topics.input.size());
          return;
        }
      }
    }
    throw new AssertionError("The stream does not reach the end of its input: " + status());
  }

  private void pass(Duration time) {
    now += time.toSeconds();
    site.setTime(now);
  }

  private void connect() {
    store = RuntimeStore.of(site.connect("ops"));
    approver = RuntimeStore.of(site.connect("approver"));
  }

  private StreamStatus status() {
    return store.streams().status(STREAM);
  }

  private List<StepRecord> history() {
    return store.streams().history(STREAM, Optional.empty(), 1_000);
  }
}
