package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.PolicyDecision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description =
        "Check definitions and their contracts, and hold them against the store. Changes nothing.")
public final class ValidateCommand extends BaseCommand implements Callable<Integer> {
  @Mixin private final DefinitionSearch files = new DefinitionSearch();

  @Option(
      names = "--no-store",
      description = "Check only the files: not policy, producers or cycles.")
  private boolean noStore;

  @Override
  public Integer call() throws IOException {
    List<LoadedDefinition> loaded = files.load();
    LoadedDefinition.requireDeployable(loaded);
    List<Definition> definitions = List.copyOf(loaded);
    List<PolicyDecision> decisions = new ArrayList<>();
    if (noStore) {
      session().requireNoStore("pipeline validate --no-store");
      DeployCommand.requireChannels("validate", definitions, Set::of);
    } else {
      DeployCommand.requireChannels("validate", definitions, () -> store().alerts().channels());
      decisions.addAll(store().deployments().validate(definitions));
    }
    List<PolicyDecision> needed =
        decisions.stream()
            .filter(each -> each.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL)
            .toList();
    List<String> names = definitions.stream().map(Definition::pipelineId).toList();
    print(
        new JsonObject()
            .with("pipelines", names)
            .with("decisions", GovernanceViews.decisions(decisions)),
        "Valid: "
            + String.join(", ", names)
            + "."
            + (needed.isEmpty()
                ? ""
                : "\nDeploying will need an approval:" + StoredPolicyDecision.lines(needed)));
    return ExitCode.OK.value();
  }
}
