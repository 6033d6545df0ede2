package dev.penstock.cli.internal.scheduling;

import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import picocli.CommandLine.Command;

@Command(
    name = "scheduler",
    description = "Open and run what deployed pipelines' schedules ask for, until stopped.")
public final class SchedulerCommand extends DispatchingCommand {
  @Override
  String activity() {
    return "Scheduling";
  }

  @Override
  void dispatch(DueRunDispatcher dispatcher) {
    dispatcher.schedule(pipelines, parallelism, once);
  }
}
