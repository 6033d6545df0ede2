package dev.penstock.testkit.internal.sandbox;

import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.testkit.internal.rows.FileTrees;
import java.io.File;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Intercepts one launch's boundary calls and commands, records them, and lets a test inject faults.
 */
final class LaunchHarness extends IsolatedHarness {

  /** The runtime has already set or cleared these variables for the command. */
  private static final Pattern OF_THE_RUN =
      Pattern.compile(
          "PIPELINE_(RUN_CONTEXT|RUN_ID|ATTEMPT|TIMEZONE|CALLER_DIR|PROCESS_FAMILY|DATE|NEXT_STATE|CHECKS|(INTERVAL|PARAM|INPUT|OUTPUT|DELETIONS|STATE)_.*)");

  private final TestSandbox sandbox;
  private final LaunchInterceptor interceptor;
  private final Path log;
  private final List<BoundaryTry> tries = new ArrayList<>();
  private final Queue<BoundaryTry> landed = new ConcurrentLinkedQueue<>();
  private final Set<PublishStep> steps = EnumSet.noneOf(PublishStep.class);
  private final AtomicInteger underWay = new AtomicInteger();
  private final Set<String> stagingSites = ConcurrentHashMap.newKeySet();
  private volatile List<OutputServices> outputs = List.of();
  private volatile boolean dead;
  private volatile Runnable undoFinallyBlocks = () -> {};

  LaunchHarness(TestSandbox sandbox, LaunchInterceptor interceptor) {
    this.sandbox = sandbox;
    this.interceptor = interceptor;
    log = sandbox.newLog();
  }

  RunResult launch(Supplier<RunResult> launch) {
    try {
      return lend(launch);
    } finally {
      undoFinallyBlocks.run();
    }
  }

  boolean skipsEffects() {
    return interceptor.skipsEffects();
  }

  boolean isDead() {
    return dead;
  }

  synchronized List<BoundaryTry> tries() {
    return List.copyOf(tries);
  }

  /** The writes that must not be made twice, and were made. */
  List<BoundaryTry> landed() {
    return landed.stream()
        .filter(write -> write.effect().isPresent() || !stagingSites.contains(write.site()))
        .toList();
  }

  /**
   * Remembers the run's outputs, in order to recognise writes that only stage. Each attempt must
   * repeat those.
   */
  void watch(RunServices run) {
    if (!run.spec().isStream()) {
      outputs = run.spec().outputs().stream().map(output -> run.output(output.asset())).toList();
    }
  }

  private List<OptionalLong> glance() {
    return outputs.stream().map(OutputServices::glance).toList();
  }

  synchronized List<PublishStep> steps() {
    return List.copyOf(steps);
  }

  synchronized void reach(PublishStep step) {
    steps.add(step);
    try {
      interceptor.at(step);
    } catch (WorkerDeath e) {
      dead = true;
      throw e;
    }
  }

  String printed() {
    return Files.exists(log) ? FileTrees.text(log) : "";
  }

  @Override
  public <T extends @Nullable Object> T intercept(
      String boundary, boolean once, Optional<String> effect, Callable<T> call) throws Exception {
    underWay.incrementAndGet();
    try {
      if (dead) {
        throw new WorkerDeath();
      }
      BoundaryTry current = note(boundary, once, effect);
      interceptor.before(current);
      boolean mayStage = current.once() && effect.isEmpty();
      List<OptionalLong> staged = mayStage ? glance() : List.of();
      T result;
      try {
        result = call.call();
      } catch (Exception e) {
        interceptor.failed(current);
        throw e;
      }
      if (mayStage && !staged.equals(glance())) {
        stagingSites.add(current.site());
      }
      if (current.once()) {
        landed.add(current);
      }
      interceptor.after(current, result);
      return result;
    } catch (WorkerDeath e) {
      die();
      throw e;
    } finally {
      underWay.decrementAndGet();
    }
  }

  /**
   * A killed process runs no finally block, so the folder is saved now and restored after the
   * launch.
   */
  private synchronized void die() {
    boolean first = !dead;
    dead = true;
    // Another call that is under way may still write to the folder, and its write must be kept.
    if (first && underWay.get() == 1) {
      try {
        undoFinallyBlocks = sandbox.markFolder();
      } catch (UncheckedIOException e) {
        // Another thread is changing the folder, so there is no one moment to go back to.
      }
    }
  }

  private synchronized BoundaryTry note(String boundary, boolean once, Optional<String> effect) {
    List<StackWalker.StackFrame> stack = StackWalker.getInstance().walk(Stream::toList);
    int site = 0;
    boolean staging = false;
    for (; site < stack.size() - 1 && isOurs(stack.get(site).getClassName()); site++) {
      staging |= stack.get(site).getClassName().equals(StagedTable.class.getName());
    }
    String line = stack.get(site).getFileName() + ":" + stack.get(site).getLineNumber();
    // Each attempt has a staging table of its own, so nothing is written twice there.
    BoundaryTry next = new BoundaryTry(tries.size() + 1, boundary, once && !staging, effect, line);
    tries.add(next);
    return next;
  }

  private static boolean isOurs(String type) {
    return type.equals(LaunchHarness.class.getName())
        || type.startsWith("dev.penstock.boundary.")
        || type.startsWith("java.");
  }

  @Override
  public DataSource connection(String name) {
    return sandbox.databases().get(name);
  }

  @Override
  public void prepare(ProcessBuilder child) {
    Map<String, String> variables = child.environment();
    System.getenv()
        .forEach(
            (name, value) -> {
              if (TestSandbox.AMBIENT.matcher(name).matches()
                  && !OF_THE_RUN.matcher(name).matches()) {
                variables.remove(name, value);
              }
            });
    variables.putAll(sandbox.environment());
    // A test runner's own streams may be its channel to the build.
    child.redirectInput(new File(File.separatorChar == '/' ? "/dev/null" : "NUL"));
    child.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())).redirectErrorStream(true);
  }
}
