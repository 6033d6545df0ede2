package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.launch.Arguments;
import dev.penstock.runtime.internal.launch.Report;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.run.CommandJob;
import dev.penstock.runtime.internal.run.Dispatcher;
import dev.penstock.runtime.internal.run.Engine;
import dev.penstock.runtime.internal.run.ShutdownHook;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** Launches runs that the store has opened, as {@code pipeline run} would. Thread-safe. */
final class Launcher implements Dispatcher.Launcher {
  private final Session session;
  private final Engine engine;
  private final List<String> sparkSettings;

  /** The settings are the values of {@code --spark-conf}, for those that run on Spark. */
  Launcher(Session session, Store store, List<String> sparkSettings) {
    this.session = session;
    this.sparkSettings = sparkSettings;
    engine = Engine.forProcess(store, session.settings());
  }

  /** A job's own output goes to standard error. */
  @Override
  public Report launch(Order order) throws IOException, InterruptedException {
    LoadedDefinition definition = order.definition();
    if (!Files.isDirectory(definition.folder())) {
      throw PipelineException.invalid(
          "Cannot start %s: its definition came from %s, which is not on this machine. Put its files there, or launch it elsewhere."
              .formatted(definition.pipelineId(), definition.folder()));
    }
    PipelineSpec.Program program = definition.spec().program();
    if (!program.command().isEmpty()) {
      return Report.of(engine.execute(order, new CommandJob(definition.folder(), List.of(), true)));
    }
    List<String> flags = new ArrayList<>(session.flags());
    flags.add(Arguments.PREFIX + "run=" + order.run().runId());
    JavaProcess.Starter starter =
        program.onSpark() ? new SparkSubmit(program, sparkSettings) : new PlainJvm(program);
    AtomicReference<Report> report = new AtomicReference<>();
    ExitCode unused = new JavaProcess(definition, starter, flags, List.of()).run(true, report::set);
    return requireNonNull(report.get());
  }

  /**
   * Does work that launches runs, and holds a JVM that is told to stop until it has returned.
   *
   * @param ifStopped the status to exit with then
   */
  static int holding(ExitCode ifStopped, IntSupplier work) {
    try (ShutdownHook hook = new ShutdownHook(() -> {})) {
      int status = work.getAsInt();
      if (ShutdownHook.isShuttingDown()) {
        Runtime.getRuntime().halt(ifStopped.value());
      }
      return status;
    }
  }
}
