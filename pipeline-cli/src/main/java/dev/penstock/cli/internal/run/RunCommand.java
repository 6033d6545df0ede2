package dev.penstock.cli.internal.run;

import dev.penstock.cli.internal.launch.JavaJobProcess;
import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.session.UsageErrors;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.launch.JobProcess;
import dev.penstock.runtime.internal.orchestrator.DagsterSession;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.request.RequestParser;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Turns its options into the flags that a job's own {@code main} takes, and starts the job. */
@Command(name = "run", description = "Run a pipeline, and publish what passes its gate.")
public final class RunCommand extends BaseCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "DEFINITION", description = "The pipeline's YAML file.")
  private String definition = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "After --, arguments for the job.")
  private List<String> jobArguments = new ArrayList<>();

  @Option(names = "--date", paramLabel = "DAY", description = "Cover this day, such as 2026-07-03.")
  private @Nullable String date;

  @Option(names = "--from", paramLabel = "TIME", description = "Cover from this day or time...")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "...up to, and not including, this.")
  private @Nullable String to;

  @Option(
      names = "--scheduled-at",
      paramLabel = "TIME|now",
      description = "Cover what the schedule's run at this time does.")
  private @Nullable String scheduledAt;

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "A parameter; may be repeated.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Identify the run by this, not by its interval and parameters.")
  private @Nullable String key;

  @Option(
      names = "--replay",
      paramLabel = "ID",
      description = "Have the job read that run's dead letters.")
  private @Nullable String replay;

  @Option(names = "--reprocess", description = "Run again although it is done; needs --reason.")
  private boolean reprocess;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the audit log.")
  private @Nullable String reason;

  @Option(
      names = "--on-blocked",
      paramLabel = "retry|keep",
      description = "If the last run is blocked: run again (default), or exit 3.")
  private @Nullable String onBlocked;

  @Option(
      names = "--wait",
      description =
          "Wait for inputs, an approval, a pool or the end of a pause, instead of exiting 6.")
  private boolean waitForInputs;

  @Option(
      names = "--launcher",
      paramLabel = "SYSTEM/JOB/RUN[#TRY]",
      description = "The orchestrator's run, for the record.")
  private @Nullable String launcher;

  @Option(
      names = "--lineage-parent",
      paramLabel = "NAMESPACE/JOB/UUID",
      description = "The OpenLineage run that started this one.")
  private @Nullable String lineageParent;

  @Option(
      names = "--git-sha",
      paramLabel = "SHA",
      description = "The code's commit, for the record.")
  private @Nullable String gitSha;

  @Option(names = "--git-url", paramLabel = "URL", description = "Its repository, for lineage.")
  private @Nullable String gitUrl;

  @Option(
      names = "--image-digest",
      paramLabel = "DIGEST",
      description = "Its image, for the record.")
  private @Nullable String imageDigest;

  @Mixin private final SparkOptions spark = new SparkOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    DagsterSession dagster = DagsterSession.open(System.getenv(), session().isJson());
    try {
      return launch(dagster);
    } catch (PipelineException e) {
      dagster.close(LaunchReport.of(e));
      throw e;
    }
  }

  private int launch(DagsterSession dagster) throws IOException, InterruptedException {
    refuseStrayArguments();
    List<String> flags = new ArrayList<>(session().flags());
    flags.addAll(flags());
    JobArguments arguments = JobArguments.parse(flags.toArray(String[]::new), System.getenv());
    LoadedDefinition loaded = RequestParser.definition(arguments);
    Consumer<LaunchReport> out =
        report -> {
          dagster.close(report);
          int status = session().print(report);
          if (ShutdownHook.isShuttingDown()) {
            // Otherwise the exit status would be the signal's, which does not say whether to retry.
            Runtime.getRuntime().halt(status);
          }
        };
    PipelineSpec.ProgramSpec program = loaded.spec().program();
    List<String> sparkSettings = spark.settingsFor(loaded);
    if (program.command().isEmpty()) {
      // This refuses a wrong command line before the job's own main has done anything.
      DefaultRunRequest unused = RequestParser.from(arguments);
      Consumer<LaunchReport> alerting =
          report -> {
            session().sendAlertsOf(loaded.spec());
            out.accept(report);
          };
      return new JavaJobProcess(loaded, sparkSettings, flags, jobArguments)
          .run(session().isJson(), session().settings().site(), session()::store, alerting)
          .value();
    }
    Job job = new CommandJob(loaded.folder(), jobArguments, session().isJson());
    return JobProcess.launch(arguments, job, out).value();
  }

  /** Refuses arguments before {@code --}, since they have probably lost a flag or quotes. */
  private void refuseStrayArguments() {
    List<String> all = root().commandLine().getParseResult().originalArgs();
    int after = all.contains("--") ? all.size() - all.indexOf("--") - 1 : 0;
    if (jobArguments.size() > after) {
      throw PipelineException.invalid(
          "Cannot use the argument '%s'. A day goes after --date, text with spaces in quotes, and the job's own arguments after --."
              .formatted(UsageErrors.withoutValue(jobArguments.get(0))));
    }
  }

  private List<String> flags() {
    List<String> flags = new ArrayList<>();
    BiConsumer<String, @Nullable Object> add =
        (name, value) -> {
          if (value != null) {
            flags.add(JobArguments.PREFIX + name + "=" + value);
          }
        };
    add.accept("definition", definition);
    add.accept("date", date);
    add.accept("from", from);
    add.accept("to", to);
    add.accept("scheduled-at", scheduledAt);
    add.accept("key", key);
    add.accept("replay", replay);
    add.accept("reprocess", reprocess);
    add.accept("reason", reason);
    add.accept("on-blocked", onBlocked);
    add.accept("wait", waitForInputs);
    add.accept("launcher", launcher);
    add.accept("lineage-parent", lineageParent);
    add.accept("git-sha", gitSha);
    add.accept("git-url", gitUrl);
    add.accept("image-digest", imageDigest);
    parameters.forEach(parameter -> add.accept("param", parameter));
    return flags;
  }
}
