package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.json.Views;
import dev.penstock.runtime.internal.launch.Report;
import dev.penstock.runtime.internal.protocol.Order;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.run.Dispatcher;
import dev.penstock.runtime.internal.text.Closest;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline scheduler}. */
@Command(
    name = "scheduler",
    description = "Open and run what deployed pipelines' schedules ask for, until stopped.")
final class SchedulerCommand implements Callable<Integer> {
  private static final int MAX_PARALLEL = 256;

  @ParentCommand private @Nullable Main main;

  @Option(names = "--once", description = "Exit when nothing more is due.")
  private boolean once;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Runs at once in this scheduler. Default: 2.")
  private int parallelism = 2;

  @Option(
      names = "--pipeline",
      paramLabel = "NAME",
      description = "Launch only this one's runs; may be repeated.")
  private Set<String> pipelines = new TreeSet<>();

  @Mixin private final SparkOptions spark = new SparkOptions();

  private final List<String> launched = new ArrayList<>();
  private final AtomicBoolean refused = new AtomicBoolean();

  @Override
  public Integer call() {
    if (parallelism < 1 || parallelism > MAX_PARALLEL) {
      throw PipelineException.invalid(
          "Cannot use that --parallelism: it must be from 1 to " + MAX_PARALLEL + ".");
    }
    Session session = requireNonNull(main).session();
    return session.onStore(
        store ->
            Launcher.holding(
                once ? ExitCode.RETRYABLE : ExitCode.OK, () -> schedule(session, store)));
  }

  private int schedule(Session session, Store store) {
    List<String> deployed =
        store.definitions().list().stream().map(each -> each.definition().pipelineId()).toList();
    for (String name : pipelines) {
      if (!deployed.contains(name)) {
        throw PipelineException.invalid(
            "Cannot schedule %s: it is not deployed%s."
                .formatted(Plain.quote(name), Closest.hint(name, deployed)));
      }
    }
    if (!once) {
      System.err.println(
          "Scheduling; the store has "
              + Plain.count(deployed.size(), "deployed pipeline")
              + ". Stop with Ctrl-C or SIGTERM.");
    }
    Launcher launcher = new Launcher(session, store, spark.settings());
    new Dispatcher(store, order -> launch(session, store, launcher, order))
        .schedule(pipelines, parallelism, once);
    if (once) {
      List<RunRecord> runs =
          launched.stream().distinct().flatMap(id -> store.runs().find(id).stream()).toList();
      session.print(
          RunsCommand.views(runs),
          runs.isEmpty()
              ? "Nothing was launched."
              : "Launched " + Plain.count(runs.size(), "run") + ".");
    }
    return (refused.get() ? ExitCode.FAILED : ExitCode.OK).value();
  }

  private Report launch(Session session, Store store, Launcher launcher, Order order)
      throws IOException, InterruptedException {
    boolean reported = false;
    try {
      Report report = launcher.launch(order);
      reported = !report.refused();
      if (reported) {
        tell(session, store, order.run().runId(), report);
      }
      return report;
    } finally {
      refused.compareAndSet(false, !reported);
    }
  }

  private synchronized void tell(Session session, Store store, String runId, Report report) {
    if (once) {
      launched.add(runId);
    }
    if (!session.isJson()) {
      System.out.println(
          report.exitCode() == ExitCode.OK
              ? report.text().lines().findFirst().orElse("")
              : report.text());
    } else if (!once) {
      store.runs().find(runId).ifPresent(run -> session.printJsonLine(Json.write(Views.run(run))));
    }
  }
}
