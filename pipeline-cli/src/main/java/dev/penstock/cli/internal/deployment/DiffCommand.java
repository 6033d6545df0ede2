package dev.penstock.cli.internal.deployment;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "diff",
    description = "Compare definitions with what is deployed. Exits 3 if they differ.")
public final class DiffCommand extends BaseCommand implements Callable<Integer> {
  @Mixin private final DefinitionSearch files = new DefinitionSearch();

  @Override
  public Integer call() throws IOException {
    List<LoadedDefinition> definitions = files.load();
    Map<String, List<String>> changes = new TreeMap<>();
    definitions.forEach(
        each ->
            changes.merge(
                each.pipelineId(),
                store().deployments().diff(each),
                (first, second) -> List.of("two definitions have this name")));
    files
        .removedPipelines(store().deployments(), definitions)
        .forEach(name -> changes.put(name, List.of("it is deployed, and its file is gone")));
    List<String> drifted = new ArrayList<>();
    List<JsonObject> views = new ArrayList<>();
    changes.forEach(
        (pipeline, lines) -> {
          views.add(new JsonObject().with("pipelineId", pipeline).with("changes", lines));
          if (!lines.isEmpty()) {
            drifted.add(pipeline + "\n  " + String.join("\n  ", lines));
          }
        });
    print(
        new JsonObject().with("drift", !drifted.isEmpty()).with("pipelines", views),
        drifted.isEmpty()
            ? "The store has the same: " + String.join(", ", changes.keySet()) + "."
            : String.join("\n", drifted));
    return (drifted.isEmpty() ? ExitCode.OK : ExitCode.BLOCKED).value();
  }
}
