package dev.penstock.cli.internal.scheduling;

import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.scheduling.PeriodicTasks;
import picocli.CommandLine.Command;

@Command(
    name = "worker",
    description =
        "Launch the runs and backfills of deployed pipelines that a server has made ready, until stopped.")
public final class WorkerCommand extends DispatchingCommand {
  @Override
  String activity() {
    return "Working";
  }

  @Override
  void dispatch(DueRunDispatcher dispatcher) {
    // Workers finish approved publications too, since the server may not reach their sinks.
    try (PeriodicTasks rounds = new PeriodicTasks()) {
      runtime().repairSinksWith(rounds);
      dispatcher.work(pipelines, parallelism, once);
    }
  }
}
