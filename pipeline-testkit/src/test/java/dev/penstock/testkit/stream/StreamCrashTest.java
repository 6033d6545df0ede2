package dev.penstock.testkit.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.stream.CrashStage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills and freezes a stream's jobs at every stage of a step, on a real broker. */
@Tag("crash")
class StreamCrashTest {
  private static final long SEED = Long.getLong("penstock.crash.seed", 1);
  private static final Pattern ONLY =
      Pattern.compile(System.getProperty("penstock.crash.only", ""));

  /** More than there are processors, since a case often waits for the broker. */
  private static final int AT_ONCE = 3 * Runtime.getRuntime().availableProcessors();

  @TempDir Path root;
  private final Map<Boolean, Queue<SteppedStore>> idleStores =
      Map.of(false, new ConcurrentLinkedQueue<>(), true, new ConcurrentLinkedQueue<>());

  @AfterEach
  void closeStores() {
    idleStores.values().forEach(stores -> stores.forEach(SteppedStore::close));
  }

  @Test
  void aCommitThatWasNotConfirmedIsKeptAndAStaleJobCommitsNothing() throws Exception {
    play(
        List.of(
            oneFault(false, CrashStage.AFTER_COMMIT, false),
            oneFault(false, CrashStage.AFTER_DECISION, true),
            oneFault(true, CrashStage.BEFORE_COMMIT, true)));
  }

  @Test
  @Tag("long")
  void everyRowAndLetterAppearsOnceAndTheStoreAgrees() throws Exception {
    Random random = new Random(SEED);
    List<StreamCrashCase> cases = StreamCrashCase.all(random);
    assertThat(cases).hasSizeGreaterThanOrEqualTo(300);
    Collections.shuffle(cases, random);
    play(
        cases.stream()
            .filter(crash -> ONLY.matcher(crash.toString()).find())
            .limit(Integer.getInteger("penstock.crash.cases", cases.size()))
            .toList());
  }

  private static StreamCrashCase oneFault(boolean toTables, CrashStage stage, boolean freezes) {
    return new StreamCrashCase(
        toTables,
        false,
        false,
        List.of(new StreamCrashCase.StreamFault(stage, freezes, 1)),
        Optional.of(CrashStage.AFTER_FENCE).filter(any -> freezes),
        SEED);
  }

  private void play(List<StreamCrashCase> cases) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    List<String> failures = new ArrayList<>();
    try {
      for (Future<Optional<String>> played :
          threads.invokeAll(
              cases.stream()
                  .<Callable<Optional<String>>>map(crash -> () -> play(crash))
                  .toList())) {
        played.get().ifPresent(failures::add);
      }
    } finally {
      threads.shutdownNow();
    }
    System.out.printf(
        "Played %d stream crash cases with seed %d: %d failed%n",
        cases.size(), SEED, failures.size());
    assertThat(failures).isEmpty();
  }

  private Optional<String> play(StreamCrashCase crash) throws IOException {
    Path folder = Files.createTempDirectory(root, "case");
    Queue<SteppedStore> idle = idleStores.get(crash.onPostgres());
    SteppedStore store =
        Optional.ofNullable(idle.poll())
            .orElseGet(
                () ->
                    new SteppedStore(
                        crash.onPostgres() ? new PostgresFixture() : new SqliteFixture(folder)));
    try (StreamCrashScenario scene = new StreamCrashScenario(crash, store, folder)) {
      scene.play();
      System.out.println("Passed " + crash);
      return Optional.empty();
    } catch (Exception | AssertionError e) {
      System.out.println("Failed " + crash);
      e.printStackTrace(System.out);
      return Optional.of(crash + ": " + e);
    } finally {
      idle.add(store);
    }
  }
}
