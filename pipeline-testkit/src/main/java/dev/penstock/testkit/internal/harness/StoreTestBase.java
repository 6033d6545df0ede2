package dev.penstock.testkit.internal.harness;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.StoreFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new store and home folder, and small pipelines and jobs to run on them. */
@Timeout(180)
@SuppressWarnings("NullAway.Init") // JUnit calls setUp before any test.
public abstract class StoreTestBase {
  public static final String ASSET = "gold.orders";

  /** Rows that pass {@link #contract}. */
  public static final String GOOD = "id,note\n1,a\n";

  /** Rows that {@link #contract} blocks. */
  public static final String REPEATED = "id,note\n1,a\n1,b\n";

  public static final Duration LEASE = Duration.ofMinutes(2);
  public static final Instant NOON = Instant.parse("2026-07-10T12:00:00Z");

  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, primaryKey: true}
            - name: note
              quality: [{metric: nullValues, mustBe: 0, severity: warning}]
      """;

  private Function<Path, StoreFixture> stores;
  private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();

  public final Map<String, String> variables = new HashMap<>();
  public Path folder;
  public StoreFixture fixture;
  public ControlPlane store;
  public PipelineRuntime runtime;

  /** For the cases of a contract suite, which then calls {@link #useStores}. */
  protected StoreTestBase() {}

  protected StoreTestBase(Function<Path, StoreFixture> stores) {
    this.stores = stores;
  }

  /** Says how to make a new store in a folder. */
  public final void useStores(Function<Path, StoreFixture> stores) {
    this.stores = stores;
  }

  @BeforeEach
  void setUp(@TempDir Path temporary) throws IOException {
    folder = temporary;
    fixture = closing(newStore("store"));
    store = closing(fixture.connect());
    runtime = runtime(store).build();
  }

  @AfterEach
  void tearDown() throws Exception {
    for (AutoCloseable open : toClose) {
      open.close();
    }
  }

  public <T extends AutoCloseable> T closing(T resource) {
    toClose.push(resource);
    return resource;
  }

  public StoreFixture newStore(String name) throws IOException {
    return stores.apply(Files.createDirectory(folder.resolve(name)));
  }

  public PipelineRuntime.Builder runtime(ControlPlane over) {
    return PipelineRuntime.builder(over).home(folder.resolve("home")).variables(variables);
  }

  /** Returns a worker whose heartbeats never reach the store. */
  public PipelineRuntime withoutHeartbeats() {
    return runtime(FaultyNetwork.dropping(store, "renew")).build();
  }

  /** A worker that throws "died" once the store has carried out this command. */
  public PipelineRuntime dyingAfter(String last) {
    return runtime(FaultyNetwork.dyingAfter(store, last)).build();
  }

  public void reconnectAfter(Runnable restore) {
    store.close();
    restore.run();
    store = closing(fixture.connect());
    runtime = runtime(store).build();
  }

  public static Output daily(String asset) {
    return Output.of(asset).partitionKey("day");
  }

  public static Definition.Builder pipeline(String name) {
    return Definition.builder(name, "data-team");
  }

  /** Publishes {@link #ASSET} by the day, with no contract. */
  public static Definition.Builder orders() {
    return pipeline("orders").output(daily(ASSET));
  }

  /** As {@link #orders}, with {@link #contract}. */
  public Definition.Builder checked() {
    return pipeline("orders").output(daily(ASSET).contract(contract()));
  }

  /** Returns a runtime whose changes the store records under another name. */
  public PipelineRuntime as(String actor) {
    return runtime(closing(fixture.connect(actor))).build();
  }

  /** Loads YAML from the test's folder, in which {@link #contract} is {@code orders.odcs.yaml}. */
  public Definition yaml(String text) {
    try {
      return Definition.load(
          Files.writeString(
              contract().resolveSibling("pipeline.yaml"), "owner: data-team\n" + text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public RunResult run(Definition definition, int day, Job job) {
    return runtime.execute(RunRequest.builder(definition).date(day(day).date()).build(), job);
  }

  /** Writes a contract under which a repeated id blocks the output, and a missing note warns. */
  public Path contract() {
    try {
      return Files.writeString(folder.resolve("orders.odcs.yaml"), CONTRACT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Partition day(int day) {
    return new Partition("day", LocalDate.of(2026, 7, day).toString());
  }

  public static RunRequest.Builder request(Definition.Builder definition, int day) {
    return RunRequest.builder(definition.build()).date(day(day).date());
  }

  /** A request with a key of its own, so that it opens a run beside any other for that day. */
  public static RunRequest another(Definition.Builder definition, int day) {
    return request(definition, day).key(UniqueIds.next()).build();
  }

  public RunResult run(Definition.Builder definition, int day, Job job) {
    return runtime.execute(request(definition, day).build(), job);
  }

  /** Writes the text to every partition of every output. */
  public static Job writes(String text) {
    return run -> {
      for (OutputAsset slot : run.context().outputAssets()) {
        RunOutput output = run.output(slot.asset());
        Path to = slot.partition().map(output::directory).orElseGet(output::directory);
        Files.writeString(to.resolve("data.csv"), text);
      }
    };
  }

  public static Job fails(FailureClass failureClass) {
    return run -> {
      throw new JobFailure(failureClass, "The supplier said no.");
    };
  }

  /** Starts a launch, and returns once its job has done {@code first} and is waiting. */
  public PausedLaunch pause(RunRequest request, Job first) {
    return closing(new PausedLaunch(runtime, request, first));
  }

  public Path location(String asset) {
    return folder.resolve("home").resolve("assets").resolve(asset);
  }

  /**
   * Reads a day through the {@code current} link, and checks that the store agrees with the link.
   */
  public Optional<String> visible(String asset, int day) {
    Optional<String> linked = read(location(asset).resolve("current/" + day(day)));
    assertThat(store.assets().current(asset, day(day)).flatMap(v -> read(Path.of(v.storageRef()))))
        .as("the store's pointer, beside the current link")
        .isEqualTo(linked);
    return linked;
  }

  public static Optional<String> read(Path version) {
    try {
      return Optional.of(Files.readString(version.resolve("data.csv")));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The texts of all data files that are anywhere below an asset's location. */
  public List<String> onDisk(String asset) throws IOException {
    try (Stream<Path> all = Files.walk(location(asset))) {
      return all.filter(path -> Files.isDirectory(path, NOFOLLOW_LINKS))
          .flatMap(path -> read(path).stream())
          .toList();
    }
  }

  public List<Deployment> deploy(Definition.Builder... definitions) {
    return store
        .deployments()
        .deploy(Stream.of(definitions).map(Definition.Builder::build).toList());
  }

  public RunRecord latestRun() {
    return store.runs().list(1).get(0);
  }

  public static List<Attempt.Outcome> outcomes(RunRecord run) {
    return run.attempts().stream().map(Attempt::outcome).toList();
  }

  /** A run's audit trail, oldest first. */
  public List<String> actions(String subject) {
    List<String> actions =
        new ArrayList<>(
            store.audit().subject(subject).list(10_000).stream()
                .filter(entry -> entry.subject().equals(subject))
                .map(AuditEntry::action)
                .toList());
    Collections.reverse(actions);
    return actions;
  }

  public static void assertExit(RunResult result, ExitCode expected) {
    assertThat(result.exitCode()).as("%s", result.summary()).isEqualTo(expected);
  }
}
