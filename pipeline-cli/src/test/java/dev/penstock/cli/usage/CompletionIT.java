package dev.penstock.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompletionIT extends WorkspaceTestBase {
  @Test
  void bashCompletesCommandsOptionsAndValues() throws Exception {
    here.write("completion.sh", here.run("completion").exits(0).out());
    here.write(
        "tab.sh",
        """
        source completion.sh
        completer=$(complete -p pipeline | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        tab() {
          COMP_WORDS=(pipeline "$@") COMP_CWORD=$# COMP_LINE="pipeline $*" COMPREPLY=()
          "$completer"
          echo "${COMPREPLY[*]}"
        }
        tab add-q
        tab runs ca
        tab add-input orders --mi
        tab init --runtime j
        """);

    ProcessResult tabs = here.start(List.of("bash", "tab.sh")).finish().exits(0);

    assertThat(tabs.out().lines().map(String::strip))
        .containsExactly("add-quality-contract", "cancel", "--missing", "java-batch");
  }
}
