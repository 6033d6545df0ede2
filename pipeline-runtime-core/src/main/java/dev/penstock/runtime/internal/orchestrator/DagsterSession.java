package dev.penstock.runtime.internal.orchestrator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Reports to the Dagster step that launched this process, if one did. It is closed once, at the
 * latest when the JVM ends. Nothing here throws, since a run's result does not depend on this.
 */
public final class DagsterSession {
  /** Whichever process has this variable reports to Dagster, so it is never passed on. */
  public static final String VARIABLE = "DAGSTER_PIPES_MESSAGES";

  private final Map<String, String> environment;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread hook = new Thread(this::closeAtExit, "penstock-dagster");
  private @Nullable PipesChannel channel;

  private DagsterSession(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Tells Dagster that the launch has begun.
   *
   * @param outputIsTaken whether standard output is kept for JSON
   */
  public static DagsterSession open(Map<String, String> environment, boolean outputIsTaken) {
    DagsterSession session = new DagsterSession(environment);
    String packed = environment.getOrDefault(VARIABLE, "");
    if (!packed.isBlank()) {
      session.begin(packed, outputIsTaken);
    }
    return session;
  }

  /** Removes Dagster's variables from a wrapped command, since we report on its behalf. */
  public static void hideFrom(Map<String, String> environment) {
    environment.remove(VARIABLE);
    environment.remove(DagsterContext.VARIABLE);
  }

  /** Reports what was published and checked, and how the launch ended. */
  public synchronized void close(LaunchReport report) {
    if (channel == null) {
      return;
    }
    List<PipesMessage> messages = new ArrayList<>(report.refused() ? List.of() : results(report));
    messages.add(
        report.exitCode() == ExitCode.OK
            ? PipesMessage.closed()
            : PipesMessage.closed(
                report.exitCode().name(), SecretRedactor.PATTERNS.apply(report.text())));
    send(messages);
    channel = null;
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The hook is already running, and the latch has just released it.
    }
  }

  private synchronized void begin(String packed, boolean outputIsTaken) {
    try {
      channel = PipesChannel.named(packed, outputIsTaken);
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IOException e) {
      complain(IoErrors.describe(e));
    } catch (InvalidPathException e) {
      complain(e.getReason());
    } catch (IllegalStateException e) {
      // The JVM is ending already, and the launch will say so if it has the time.
    }
    send(List.of(PipesMessage.opened()));
  }

  private List<PipesMessage> results(LaunchReport report) {
    try {
      Optional<DagsterContext> context = DagsterContext.from(environment);
      if (context.isEmpty()) {
        return List.of();
      }
      // A run that was launched by its id has an interval of its own.
      Optional<Interval> missed = context.get().windowMissedBy(RunContext.fromJson(report.json()));
      if (missed.isPresent()) {
        return List.of(
            PipesMessage.warning(
                "Cannot report the run's outputs: it did not cover %s, which this step is for. Launch the pipeline, and not a run's id."
                    .formatted(missed.get())));
      }
      return new DagsterResults(ForeignJson.object(report.json()), context.get().assets())
          .messages();
    } catch (IOException | PipelineException e) {
      return List.of(PipesMessage.warning("Cannot report the run's outputs. " + e.getMessage()));
    }
  }

  private void send(List<PipesMessage> messages) {
    try {
      if (channel != null) {
        channel.write(messages.stream().map(PipesMessage::line).collect(joining()));
      }
    } catch (IOException e) {
      complain(IoErrors.describe(e));
    }
  }

  /**
   * Waits while a launch's own shutdown hook records its attempt, since that launch then reports.
   */
  private void closeAtExit() {
    try {
      boolean done;
      do {
        done = closed.await(500, MILLISECONDS);
      } while (!done && isRecording());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close(
        LaunchReport.refusal(
            ExitCode.RETRYABLE,
            "Cannot tell how the launch ended: its process stopped first. Launch it again."));
  }

  private static boolean isRecording() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("penstock-shutdown"));
  }

  // This bypasses the log, since a job may have no logging backend.
  private static void complain(String cause) {
    System.err.println("Cannot report to Dagster through " + VARIABLE + ": " + cause + ".");
  }
}
