package dev.penstock.cli.internal.session;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine;

/** Says what is wrong with a command line, and what may have been meant. */
public final class UsageErrors {
  private UsageErrors() {}

  public static PipelineException explain(CommandLine.ParameterException e) {
    CommandLine command = e.getCommandLine();
    String cause;
    if (e instanceof CommandLine.UnmatchedArgumentException unmatched) {
      String word = withoutValue(unmatched.getUnmatched().get(0));
      cause = "it does not take '" + word + "'" + hint(command, word);
    } else if ("Missing required subcommand".equals(e.getMessage())) {
      cause =
          "it needs one of: " + String.join(", ", new TreeSet<>(command.getSubcommands().keySet()));
    } else {
      String said = SecretRedactor.PATTERNS.apply(String.valueOf(e.getMessage()));
      cause =
          Character.toLowerCase(said.charAt(0))
              + said.substring(1).replaceFirst("is not (an int|a long)$", "is not a whole number");
    }
    return PipelineException.invalid(
        "Cannot run '%1$s': %2$s. See '%1$s --help'."
            .formatted(command.getCommandSpec().qualifiedName(), cause));
  }

  /** Cuts a stray word at its first colon or equals sign, since a password may follow. */
  public static String withoutValue(String word) {
    return word.replaceFirst("(?s)([:=]).+", "$1...");
  }

  /** Refuses arguments with U+FFFD, which Java puts for bytes that the locale cannot decode. */
  public static void refuseUndecoded(List<String> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i).contains("\uFFFD")) {
        throw PipelineException.invalid(
            "Cannot read argument %s: it is not text in this locale's encoding, %s. Set LC_ALL=C.UTF-8, and pass it as UTF-8."
                .formatted(i + 1, System.getProperty("native.encoding")));
      }
    }
  }

  private static String hint(CommandLine command, String word) {
    Map<String, CommandLine> below = command.getSubcommands();
    if (word.startsWith("-")) {
      Set<String> options = command.getCommandSpec().optionsMap().keySet();
      return SpellingHint.hint(
          word.replace(JobArguments.PREFIX, "--").replace("=...", ""), options);
    }
    List<String> deeper =
        below.entrySet().stream()
            .filter(group -> group.getValue().getSubcommands().containsKey(word))
            .map(group -> group.getKey() + " " + word)
            .toList();
    return deeper.isEmpty()
        ? SpellingHint.hint(word, below.keySet())
        : " (closest: " + String.join(", ", deeper) + ")";
  }
}
