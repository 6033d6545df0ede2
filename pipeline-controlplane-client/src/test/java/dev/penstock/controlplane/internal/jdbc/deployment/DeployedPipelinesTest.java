package dev.penstock.controlplane.internal.jdbc.deployment;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeployedPipelinesTest {
  @Test
  void aCycleIsNamedWithoutThePipelinesThatOnlyLeadToIt() {
    List<PipelineSpec> chain =
        List.of(link("a", "z", "report"), link("b", "x", "y"), link("c", "y", "z"));

    assertThatThrownBy(() -> new DeployedPipelines(chain).put(List.of(link("d", "z", "x"))))
        .hasMessage(
            "Cannot deploy a cycle: c reads from b reads from d reads from c. Remove one of those inputs.");
  }

  @Test
  void aCycleIsJudgedOnTheDefinitionsThatReplaceTheDeployedOnes() {
    List<PipelineSpec> deployed = List.of(link("a", "raw", "x"), link("b", "x", "y"));
    new DeployedPipelines(deployed).put(List.of(link("a", "y", "x"), link("b", "raw", "y")));

    assertThatThrownBy(() -> new DeployedPipelines(deployed).put(List.of(link("a", "y", "x"))))
        .hasMessageContaining("a reads from b reads from a");
  }

  private static PipelineSpec link(String id, String input, String output) {
    Definition.Builder builder = Definition.builder(id, "sales").input(Input.of(input));
    return ((LoadedDefinition) builder.output(Output.of(output)).build()).spec();
  }
}
