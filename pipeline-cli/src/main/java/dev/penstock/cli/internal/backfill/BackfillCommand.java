package dev.penstock.cli.internal.backfill;

import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.launch.TrustedParameters;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "backfill",
    description = "Run a pipeline over a range of days. The same command again resumes it.")
public final class BackfillCommand extends BaseCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DEFINITION", description = "The pipeline's YAML file.")
  private String definition = "";

  @Option(names = "--from", paramLabel = "DAY", required = true, description = "The first day.")
  private String from = "";

  @Option(
      names = "--to",
      paramLabel = "DAY",
      required = true,
      description = "The last day, which is included.")
  private String to = "";

  @Option(
      names = "--param",
      paramLabel = "NAME=VALUE",
      description = "A parameter of every run; may be repeated.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "Runs at once, among all workers. Default: 1.")
  private int parallelism = 1;

  @Option(names = "--budget", paramLabel = "AMOUNT", description = BackfillsCommand.BUDGET)
  private Optional<String> budget = Optional.empty();

  @Option(names = "--reprocess", description = "Also run what is done; needs --reason.")
  private boolean reprocess;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the audit log.")
  private Optional<String> reason = Optional.empty();

  @Option(
      names = "--isolate",
      description = "Publish to assets of its own, and leave the real ones alone.")
  private boolean isolate;

  @Option(
      names = "--trigger-downstream",
      description = "Let its publications start the pipelines that they trigger.")
  private boolean triggerDownstream;

  @Option(
      names = "--retry-failed",
      description = "Also run again what failed, was blocked or was cancelled.")
  private boolean retryFailed;

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  private boolean dryRun;

  @Mixin private final SparkOptions spark = new SparkOptions();

  @Override
  public Integer call() {
    LoadedDefinition loaded = DefinitionLoader.fromName(definition);
    List<String> sparkSettings = spark.settingsFor(loaded);
    BackfillRequest request = request(loaded);
    if (dryRun) {
      if (retryFailed) {
        throw PipelineException.invalid(
            "Cannot use --retry-failed with --dry-run: a plan counts all that is not done. Leave it out.");
      }
      BackfillText.print(session(), store(), store().backfills().plan(request));
      return ExitCode.OK.value();
    }
    RuntimeStore store = session().newOrExistingStore();
    new TrustedParameters(session().settings().home()).remember((DefaultBackfillRequest) request);
    Backfill backfill = store.backfills().open(request);
    List<String> missing =
        backfill.status() == Backfill.Status.OPEN
            ? store.backfills().plan(request).missingInputs()
            : List.of();
    if (!missing.isEmpty()) {
      System.err.println(
          "Warning: these inputs are not there yet: " + String.join(", ", missing) + ".");
    }
    return BackfillsCommand.work(session(), store, backfill.id(), retryFailed, sparkSettings);
  }

  private BackfillRequest request(LoadedDefinition loaded) {
    if (reprocess != reason.isPresent()) {
      throw PipelineException.invalid(
          "Cannot backfill %s: reprocess and reason go together, as in --reprocess --reason 'new rates'."
              .formatted(loaded.pipelineId()));
    }
    BackfillRequest.Builder request =
        BackfillRequest.builder(loaded, TimeParser.date(from), TimeParser.date(to))
            .parallelism(parallelism)
            .isolate(isolate)
            .triggerDownstream(triggerDownstream);
    reason.ifPresent(request::reprocess);
    budget.map(BackfillsCommand::budget).ifPresent(request::budget);
    JobArguments.parse(
            parameters.stream()
                .map(each -> JobArguments.PREFIX + "param=" + each)
                .toArray(String[]::new),
            Map.of())
        .parameters()
        .forEach(request::parameter);
    return request.build();
  }
}
