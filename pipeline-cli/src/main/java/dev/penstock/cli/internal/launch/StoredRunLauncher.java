package dev.penstock.cli.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** Launches runs that the store has opened, as {@code pipeline run} would. It is thread-safe. */
public final class StoredRunLauncher implements DueRunDispatcher.RunLauncher {
  private final CommandSession session;
  private final RuntimeStore store;
  private final DefaultPipelineRuntime engine;
  private final List<String> sparkSettings;

  public StoredRunLauncher(CommandSession session, RuntimeStore store, List<String> sparkSettings) {
    this.session = session;
    this.store = store;
    this.sparkSettings = sparkSettings;
    engine = DefaultPipelineRuntime.forProcess(store, session.settings());
  }

  /** Launches one run. The job's own output goes to standard error. */
  @Override
  public LaunchReport launch(LaunchableRun order) throws IOException, InterruptedException {
    LoadedDefinition definition = order.definition();
    if (!Files.isDirectory(definition.folder())) {
      throw PipelineException.invalid(
          "Cannot start %s: its definition came from %s, which is not on this machine. Put its files there, or launch it elsewhere."
              .formatted(definition.pipelineId(), definition.folder()));
    }
    PipelineSpec.ProgramSpec program = definition.spec().program();
    if (!program.command().isEmpty()) {
      return LaunchReport.of(
          engine.execute(order, new CommandJob(definition.folder(), List.of(), true)));
    }
    List<String> flags = new ArrayList<>(session.flags());
    flags.add(JobArguments.PREFIX + "run=" + order.run().runId());

    AtomicReference<LaunchReport> report = new AtomicReference<>();
    ExitCode unused =
        new JavaJobProcess(definition, sparkSettings, flags, List.of())
            .run(true, session.settings().site(), () -> store, report::set);
    engine.sendAlerts(definition.spec());
    return requireNonNull(report.get());
  }

  /**
   * Runs {@code work}, and delays a shutdown of the JVM until it has returned.
   *
   * @param ifStopped the exit status if the JVM was told to stop meanwhile
   */
  public static int delayingShutdown(ExitCode ifStopped, IntSupplier work) {
    try (ShutdownHook hook = new ShutdownHook(() -> {})) {
      int status = work.getAsInt();
      if (ShutdownHook.isShuttingDown()) {
        Runtime.getRuntime().halt(ifStopped.value());
      }
      return status;
    }
  }
}
