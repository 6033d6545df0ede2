package dev.penstock.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.json.JsonObject;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code pipeline completion}. */
@Command(
    name = "completion",
    description = "Print a script for tab completion: source <(pipeline completion)")
final class CompletionCommand implements Runnable {
  /** One script serves both; in zsh it loads bashcompinit. */
  enum ShellKind {
    BASH,
    ZSH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @ParentCommand private @Nullable Main main;
  @Spec private @Nullable CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. Default: bash.")
  private ShellKind shell = ShellKind.BASH;

  @Override
  public void run() {
    CommandSpec root = requireNonNull(spec).root();
    String script = AutoComplete.bash(root.name(), root.commandLine());
    requireNonNull(main)
        .session()
        .printFile(new JsonObject().with("shell", shell.toString()).with("script", script), script);
  }
}
