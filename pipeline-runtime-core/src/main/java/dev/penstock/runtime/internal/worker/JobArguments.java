package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The {@code --pipeline.} flags of a job, which override its {@code PIPELINE_} variables. A flag
 * takes its value after a space or an equals sign.
 */
public final class JobArguments {
  public static final String PREFIX = "--pipeline.";

  private static final Set<String> SWITCHES = Set.of("reprocess", "wait", "json");
  private static final Set<String> VALUED =
      Set.of(
          "definition",
          "context",
          "run",
          "date",
          "scheduled-at",
          "from",
          "to",
          "timezone",
          "param",
          "key",
          "replay",
          "reason",
          "on-blocked",
          "as",
          "home",
          "store",
          "store-password-file",
          "token-file",
          "env",
          "launcher",
          "lineage-parent",
          "git-sha",
          "git-url",
          "image-digest");

  /**
   * These flags may not be empty, since an unset shell variable would mean the working directory.
   */
  private static final Set<String> PLACES =
      Set.of("definition", "context", "home", "store", "store-password-file", "token-file");

  private final Map<String, String> flags = new HashMap<>();
  private final Map<String, String> parameters = new TreeMap<>();
  private final List<String> others = new ArrayList<>();
  private final Map<String, String> environment;

  private JobArguments(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Takes our flags out of a job's arguments.
   *
   * @throws PipelineException for a flag with our prefix that is unknown, repeated or incomplete
   */
  public static JobArguments parse(String[] args, Map<String, String> environment) {
    JobArguments parsed = new JobArguments(environment);
    Deque<String> rest = new ArrayDeque<>(List.of(args));
    while (!rest.isEmpty()) {
      String argument = rest.remove();
      if (argument.startsWith(PREFIX)) {
        parsed.take(argument.substring(PREFIX.length()).split("=", 2), rest);
      } else {
        parsed.others.add(argument);
      }
    }
    return parsed;
  }

  public Optional<String> flag(String name) {
    return Optional.ofNullable(flags.get(name));
  }

  public boolean isOn(String name) {
    return "true".equals(flags.get(name));
  }

  /** The variable {@code PIPELINE_<name>}, unless it is empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get("PIPELINE_" + name)).filter(text -> !text.isEmpty());
  }

  /** The flag, or else the variable of the same name. */
  public Optional<String> setting(String name) {
    return flag(name).or(() -> variable(NameRules.asVariable(name)));
  }

  public Map<String, String> parameters() {
    return parameters;
  }

  /** The flags that lead to the store and name the worker, for another process of the same job. */
  public List<String> settingFlags() {
    return Stream.of(
            "as",
            "home",
            "store",
            "store-password-file",
            "token-file",
            "env",
            "git-sha",
            "git-url",
            "image-digest")
        .flatMap(name -> flag(name).map(value -> PREFIX + name + "=" + value).stream())
        .toList();
  }

  /** The arguments that are the job's own. */
  public List<String> others() {
    return others;
  }

  public Map<String, String> environment() {
    return environment;
  }

  private void take(String[] flag, Deque<String> rest) {
    String name = flag[0];
    if (SWITCHES.contains(name)) {
      if (flag.length == 2 && !flag[1].matches("true|false")) {
        throw wrong(name, "it takes true, false or no value");
      }
      boolean follows = flag.length == 1 && !rest.isEmpty() && rest.element().matches("true|false");
      put(name, flag.length == 2 ? flag[1] : follows ? rest.remove() : "true");
      return;
    }
    if (!VALUED.contains(name)) {
      List<String> known = Stream.concat(SWITCHES.stream(), VALUED.stream()).sorted().toList();
      // A value that was joined to its flag by mistake may be a secret.
      String word = name.split("[^\\w.-]", 2)[0];
      throw word.equals(name) || !known.contains(word)
          ? wrong(
              SafeText.shorten(word, 60), "there is no such flag" + SpellingHint.hint(word, known))
          : wrong(word, "its value goes in the next argument, or after =");
    }
    if (flag.length == 1 && (rest.isEmpty() || rest.element().startsWith("--"))) {
      throw wrong(name, "it needs a value");
    }
    String value = flag.length == 2 ? flag[1] : rest.remove();
    if (value.isBlank() && PLACES.contains(name)) {
      throw wrong(name, "its value is empty");
    }
    if (name.equals("param")) {
      putParameter(value.split("=", 2));
    } else {
      put(name, value);
    }
  }

  private void put(String name, String value) {
    if (flags.put(name, value) != null) {
      throw wrong(name, "it is given twice");
    }
  }

  private void putParameter(String[] pair) {
    if (pair.length < 2) {
      throw PipelineException.invalid("Cannot read a parameter: write it as NAME=VALUE.");
    }
    if (parameters.put(NameRules.require("parameter", pair[0]), pair[1]) != null) {
      throw PipelineException.invalid(
          "Cannot use the parameter '" + pair[0] + "': it is given twice.");
    }
  }

  private static PipelineException wrong(String name, String cause) {
    return PipelineException.invalid("Cannot use " + PREFIX + name + ": " + cause + ".");
  }
}
