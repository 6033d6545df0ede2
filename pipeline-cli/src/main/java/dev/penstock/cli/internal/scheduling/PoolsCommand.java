package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.runtime.internal.view.StartHoldViews;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "pools",
    description = "List the pools, with the runs that hold or wait for their places.")
public final class PoolsCommand extends BaseCommand implements Runnable {
  @Override
  public void run() {
    List<PoolStore.PoolStatus> pools = store().pools().list();
    TextTable sizes = new TextTable("POOL", "SIZE", "USED", "WAITING");
    TextTable runs = new TextTable("POOL", "RUN", "PIPELINE", "STATE", "SINCE");
    for (PoolStore.PoolStatus pool : pools) {
      sizes.add(pool.name(), pool.size(), pool.used(), pool.waiting());
      pool.holders()
          .forEach(
              run ->
                  runs.add(
                      pool.name(), run.runId(), run.pipelineId(), "holds a place", run.since()));
      pool.waiters()
          .forEach(
              run -> runs.add(pool.name(), run.runId(), run.pipelineId(), "waits", run.since()));
    }
    String none =
        "The policy has no pools. To make one, apply a policy with 'pools: {warehouse: 1}'.";
    print(
        pools.stream().map(StartHoldViews::pool).toList(),
        (sizes.render(none) + "\n\n" + runs.render("")).strip());
  }
}
