package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.RunDispatcher;
import picocli.CommandLine.Command;

/** {@code pipeline scheduler}. */
@Command(
    name = "scheduler",
    description = "Open and run what deployed pipelines' schedules ask for, until stopped.")
public final class SchedulerCommand extends DispatchingCommand {
  @Override
  String activity() {
    return "Scheduling";
  }

  @Override
  void dispatch(RunDispatcher dispatcher, RuntimeStore store, CommandSession session) {
    dispatcher.schedule(pipelines, parallelism, once);
  }
}
