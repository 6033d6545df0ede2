package dev.penstock.cli.internal;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.internal.json.JsonObject;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Print a script for tab completion: source <(pipeline completion)")
final class CompletionCommand extends BaseCommand implements Runnable {
  /** One script serves both shells; in zsh it loads bashcompinit. */
  enum ShellKind {
    BASH,
    ZSH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. Default: bash.")
  private ShellKind shell = ShellKind.BASH;

  @Override
  public void run() {
    String script = AutoComplete.bash(root().name(), root().commandLine());
    session()
        .printFile(new JsonObject().with("shell", shell.toString()).with("script", script), script);
  }
}
