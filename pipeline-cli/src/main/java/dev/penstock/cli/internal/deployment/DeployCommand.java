package dev.penstock.cli.internal.deployment;

import static java.util.stream.Collectors.toMap;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Deployments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "deploy", description = "Declare definitions in the store: all of them, or none.")
public final class DeployCommand extends BaseCommand implements Callable<Integer> {
  @Mixin private final DefinitionSearch files = new DefinitionSearch();

  @Override
  public Integer call() throws IOException {
    List<Definition> definitions = List.copyOf(files.load());
    RuntimeStore store = session().newOrExistingStore();
    deploy(session(), store, definitions);
    for (String name : files.removedPipelines(store.deployments(), definitions)) {
      System.err.println(
          "Warning: %1$s stays deployed, and its file is gone. To end it: pipeline undeploy %1$s --reason TEXT"
              .formatted(name));
    }
    return ExitCode.OK.value();
  }

  /** Refuses a channel that neither this process nor the store's server has. */
  static void requireChannels(
      String action, List<Definition> definitions, Supplier<Set<String>> ofServer) {
    List<PipelineSpec> specs =
        definitions.stream().map(it -> ((LoadedDefinition) it).spec()).toList();
    new ChannelVariables(System.getenv()).require(action, specs, ofServer);
  }

  /** Deploys the definitions, and prints which of them changed. */
  static void deploy(CommandSession session, RuntimeStore store, List<Definition> definitions) {
    requireChannels("deploy", definitions, store.alerts()::channels);
    Deployments target = store.deployments();
    Map<String, Integer> before =
        target.list().stream()
            .collect(toMap(each -> each.definition().pipelineId(), Deployment::revision));
    TextTable table = new TextTable("PIPELINE", "REVISION", "RESULT");
    List<JsonObject> views = new ArrayList<>();
    Set<String> names =
        definitions.stream().map(Definition::pipelineId).collect(Collectors.toSet());
    for (Deployment deployed : session.alerting(store, names, () -> target.deploy(definitions))) {
      boolean changed =
          before.getOrDefault(deployed.definition().pipelineId(), 0) != deployed.revision();
      table.add(
          deployed.definition().pipelineId(),
          deployed.revision(),
          changed ? "deployed" : "unchanged");
      views.add(GovernanceViews.deployment(deployed).with("changed", changed));
    }
    String streams =
        definitions.stream()
            .filter(it -> ((LoadedDefinition) it).spec().isStream())
            .map(Definition::pipelineId)
            .collect(Collectors.joining(", "));
    String note =
        streams.isEmpty()
            ? ""
            : "\nDeploying neither starts nor restarts a stream ("
                + streams
                + "). Stop any that runs, and launch it, or request a run for a worker.";
    session.print(views, table.render("Nothing is deployed.") + note);
  }
}
