package dev.penstock.cli.internal;

import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.run.Dispatcher;
import dev.penstock.runtime.internal.run.Engine;
import dev.penstock.runtime.internal.run.Rounds;
import picocli.CommandLine.Command;

/** {@code pipeline worker}. */
@Command(
    name = "worker",
    description =
        "Launch the runs and backfills of deployed pipelines that a server has made ready, until stopped.")
final class WorkerCommand extends LaunchingCommand {
  @Override
  String activity() {
    return "Working";
  }

  @Override
  void dispatch(Dispatcher dispatcher, Store store, Session session) {
    // The server may not have this machine's disks and connections, to show what it has approved.
    try (Rounds rounds = new Rounds()) {
      rounds.mend(Engine.forProcess(store, session.settings()));
      dispatcher.work(pipelines, parallelism, once);
    }
  }
}
