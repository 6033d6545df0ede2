package dev.penstock.cli.internal.scheduling;

import dev.penstock.cli.internal.launch.ReportingLauncher;
import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.launch.StoredRunLauncher;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.scheduling.PeriodicTasks;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.RunRecord;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The base of {@code scheduler} and {@code worker}, which launch the runs that are due. */
abstract class DispatchingCommand extends BaseCommand implements Callable<Integer> {
  @Option(names = "--once", description = "Exit when nothing more is due.")
  boolean once;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Runs at once in this process. Default: 2.")
  int parallelism = 2;

  @Option(
      names = "--pipeline",
      paramLabel = "NAME",
      description = "Launch only this one's runs; may be repeated.")
  Set<String> pipelines = new TreeSet<>();

  @Mixin private final SparkOptions spark = new SparkOptions();

  /** Returns a word for the start-up message, such as "Scheduling". */
  abstract String activity();

  /** Launches runs until it is stopped, or with {@link #once} until nothing more is due. */
  abstract void dispatch(DueRunDispatcher dispatcher);

  @Override
  public Integer call() {
    ReportingLauncher.requireParallelism("--parallelism", parallelism);
    RuntimeStore store = session().newOrExistingStore();
    return StoredRunLauncher.delayingShutdown(
        once ? ExitCode.RETRYABLE : ExitCode.OK, () -> launch(store));
  }

  private int launch(RuntimeStore store) {
    List<String> deployed = deployedPipelines();
    for (String name : pipelines) {
      if (!deployed.contains(name)) {
        throw PipelineException.invalid(
            "Cannot schedule %s: it is not deployed%s."
                .formatted(SafeText.quote(name), SpellingHint.hint(name, deployed)));
      }
    }
    new ChannelVariables(session().settings().environment()).requireWellFormed("launch runs");
    if (!once) {
      System.err.println(
          activity()
              + "; the store has "
              + SafeText.count(deployed.size(), "deployed pipeline")
              + ". Stop with Ctrl-C or SIGTERM.");
    }
    ReportingLauncher launches = new ReportingLauncher(session(), store, spark.settings(), once);
    AlertDelivery alerts = new AlertDelivery(store, session().settings().environment());
    try (PeriodicTasks tasks = new PeriodicTasks()) {
      if (!once) {
        alerts.watchWith(tasks);
      }
      dispatch(new DueRunDispatcher(store, launches));
    }
    if (once) {
      alerts.noticeAndFlush();
      List<RunRecord> runs = launches.runs();
      print(
          runs.stream().map(RunViews::run).toList(),
          runs.isEmpty()
              ? "Nothing was launched."
              : "Launched " + SafeText.count(runs.size(), "run") + ".");
    }
    return (launches.anyRefused() ? ExitCode.FAILED : ExitCode.OK).value();
  }
}
