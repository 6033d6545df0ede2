package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.alert.AlertsCommand;
import dev.penstock.cli.internal.asset.AssetsCommand;
import dev.penstock.cli.internal.backfill.BackfillCommand;
import dev.penstock.cli.internal.backfill.BackfillsCommand;
import dev.penstock.cli.internal.cost.CostCommand;
import dev.penstock.cli.internal.deployment.DeployCommand;
import dev.penstock.cli.internal.deployment.DeploymentsCommand;
import dev.penstock.cli.internal.deployment.DiffCommand;
import dev.penstock.cli.internal.deployment.PromoteCommand;
import dev.penstock.cli.internal.deployment.UndeployCommand;
import dev.penstock.cli.internal.deployment.ValidateCommand;
import dev.penstock.cli.internal.governance.ApprovalsCommand;
import dev.penstock.cli.internal.governance.AuditCommand;
import dev.penstock.cli.internal.governance.PolicyCommand;
import dev.penstock.cli.internal.lineage.LineageCommand;
import dev.penstock.cli.internal.project.AddContractCommand;
import dev.penstock.cli.internal.project.AddInputCommand;
import dev.penstock.cli.internal.project.AddOutputCommand;
import dev.penstock.cli.internal.project.InitCommand;
import dev.penstock.cli.internal.quality.CheckCommand;
import dev.penstock.cli.internal.quality.ContractCommand;
import dev.penstock.cli.internal.run.EffectsCommand;
import dev.penstock.cli.internal.run.RecoverCommand;
import dev.penstock.cli.internal.run.RunCommand;
import dev.penstock.cli.internal.run.RunsCommand;
import dev.penstock.cli.internal.scheduling.PauseCommand;
import dev.penstock.cli.internal.scheduling.PausesCommand;
import dev.penstock.cli.internal.scheduling.PoolsCommand;
import dev.penstock.cli.internal.scheduling.ResumeCommand;
import dev.penstock.cli.internal.scheduling.ScheduleCommand;
import dev.penstock.cli.internal.scheduling.SchedulerCommand;
import dev.penstock.cli.internal.scheduling.WorkerCommand;
import dev.penstock.cli.internal.server.ServeCommand;
import dev.penstock.cli.internal.server.TokensCommand;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.session.StoreOptions;
import dev.penstock.cli.internal.session.UsageErrors;
import dev.penstock.cli.internal.store.PruneCommand;
import dev.penstock.cli.internal.store.StoreCommand;
import dev.penstock.cli.internal.stream.StreamsCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.orchestrator.DagsterSession;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.view.LaunchReport;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The root command, and the one place where a failure becomes a message and an exit status. */
@Command(
    name = "pipeline",
    description = "Runs data jobs under a lease and a quality gate, and shows what they published.",
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    usageHelpAutoWidth = true)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          InitCommand.class,
          AddInputCommand.class,
          AddOutputCommand.class,
          AddContractCommand.class,
          CompletionCommand.class,
          RunCommand.class,
          RunsCommand.class,
          StreamsCommand.class,
          AssetsCommand.class,
          BackfillCommand.class,
          BackfillsCommand.class,
          ApprovalsCommand.class,
          PolicyCommand.class,
          ValidateCommand.class,
          DiffCommand.class,
          DeployCommand.class,
          DeploymentsCommand.class,
          UndeployCommand.class,
          PromoteCommand.class,
          PauseCommand.class,
          ResumeCommand.class,
          PausesCommand.class,
          PoolsCommand.class,
          CostCommand.class,
          ScheduleCommand.class,
          SchedulerCommand.class,
          ServeCommand.class,
          WorkerCommand.class,
          TokensCommand.class,
          AlertsCommand.class,
          EffectsCommand.class,
          CheckCommand.class,
          ContractCommand.class,
          LineageCommand.class,
          RecoverCommand.class,
          AuditCommand.class,
          StoreCommand.class,
          PruneCommand.class);

  @Mixin(name = "session")
  private final CommandSession session = new CommandSession();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show Penstock's version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    System.exit(status(args));
  }

  /** Runs one command line, and returns its exit status. */
  static int status(String... args) {
    Main main = new Main();
    String[] words = helpAsOption(args);
    CommandLine command = new CommandLine(main);
    subcommandsFor(words).forEach(command::addSubcommand);
    StoreOptions.share(command);
    command
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(main::execute)
        .setParameterExceptionHandler(main::usageError)
        .setExecutionExceptionHandler((e, line, parsed) -> main.failed(e));
    command
        .getCommandSpec()
        .version("Penstock " + Main.class.getPackage().getImplementationVersion());
    return command.execute(words);
  }

  /** Picks only the named subcommand, since parsing the annotations of all of them is slow. */
  private static List<Class<?>> subcommandsFor(String[] words) {
    return COMMANDS.stream()
        .filter(type -> words.length > 0 && type != CompletionCommand.class)
        .filter(type -> words[0].equals(requireNonNull(type.getAnnotation(Command.class)).name()))
        .findFirst()
        .<List<Class<?>>>map(List::of)
        .orElse(COMMANDS);
  }

  /** Turns {@code help} into {@code --help}, with which picocli's own help command clashes. */
  private static String[] helpAsOption(String[] args) {
    return args.length > 0 && args[0].equals("help")
        ? Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new)
        : args;
  }

  private int execute(CommandLine.ParseResult call) {
    try (session) {
      UsageErrors.refuseUndecoded(call.originalArgs());
      FileArgumentCheck.check(call);
      StoreOptions.check(call, session);
      return new CommandLine.RunLast().execute(call);
    } catch (PipelineException e) {
      return failed(e);
    }
  }

  private int usageError(CommandLine.ParameterException e, String[] args) {
    session.preferJson(List.of(args).contains("--json"));
    PipelineException refusal = UsageErrors.explain(e);
    if (e.getCommandLine().getCommand() instanceof RunCommand) {
      DagsterSession.open(System.getenv(), session.isJson()).close(LaunchReport.of(refusal));
    }
    return failed(refusal);
  }

  private int failed(Exception thrown) {
    PipelineException refusal;
    if (thrown instanceof PipelineException known) {
      refusal = known;
    } else if (thrown instanceof InvalidPathException path) {
      refusal = IoErrors.badPath(path);
    } else if (thrown instanceof IOException io) {
      refusal =
          new PipelineException(ExitCode.FAILED, "Cannot go on: " + IoErrors.describe(io) + ".");
    } else {
      String where = Stream.of(thrown.getStackTrace()).findFirst().map(f -> " at " + f).orElse("");
      refusal =
          new PipelineException(
              ExitCode.FAILED,
              "Cannot go on, through a fault in Penstock. Please report it: "
                  + SecretRedactor.PATTERNS.apply(thrown + where));
    }
    return session.print(LaunchReport.of(refusal));
  }
}
