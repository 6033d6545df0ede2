package dev.penstock.cli.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.launch.JobProcess;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * One call of the command: the options that all subcommands share, the store that they name, and
 * standard output, which takes either text or JSON.
 */
public final class CommandSession implements AutoCloseable {
  private final Map<String, String> settings = new TreeMap<>();
  private @Nullable RuntimeStore store;

  @Option(
      names = "--json",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Print JSON, and nothing else, on standard output.")
  private boolean json;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description = "The store (PIPELINE_STORE). Default: SQLite in the home.")
  void storeUrl(String url) {
    settings.put("store", url);
  }

  @Option(
      names = "--store-password-file",
      paramLabel = "FILE",
      description = "Holds the store's password (PIPELINE_STORE_PASSWORD_FILE).")
  void passwordFile(String file) {
    settings.put("store-password-file", file);
  }

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the token for a server (PIPELINE_TOKEN_FILE).")
  void tokenFile(String file) {
    settings.put("token-file", file);
  }

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Holds the default store and assets (PIPELINE_HOME). Default: ~/.pipeline.")
  void home(String folder) {
    settings.put("home", folder);
  }

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "The environment that the store must serve (PIPELINE_ENV).")
  void environment(String name) {
    settings.put("env", name);
  }

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "Who to record changes under, unverified. Default: your user name.")
  void actor(String name) {
    settings.put("as", name);
  }

  public boolean isJson() {
    return json;
  }

  /** Turns JSON on for a command line that could not be parsed as far as its {@code --json}. */
  public void preferJson(boolean wanted) {
    json |= wanted;
  }

  /** Returns the options as the flags that a job takes. */
  public List<String> flags() {
    return settings.entrySet().stream()
        .map(setting -> JobArguments.PREFIX + setting.getKey() + "=" + setting.getValue())
        .toList();
  }

  public WorkerSettings settings() {
    return new WorkerSettings(JobArguments.parse(flags().toArray(String[]::new), System.getenv()));
  }

  /** Refuses store options on a command that opens no store. */
  public void requireNoStore(String call) {
    if (!settings.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot use --%s: '%s' opens no store. Leave it out."
              .formatted(settings.keySet().iterator().next(), call));
    }
  }

  /** Opens the store on first use. It must exist, so that a mistyped path creates no file. */
  public RuntimeStore store() {
    if (store == null) {
      store = settings().openExistingStore();
    }
    return store;
  }

  /** Like {@link #store}, but creates a missing store, for commands that may be its first. */
  public RuntimeStore newOrExistingStore() {
    if (store == null) {
      store = settings().openStore();
    }
    return store;
  }

  /** Makes a change to a store, and then sends the alerts that are due for these pipelines. */
  public <T> T alerting(RuntimeStore changed, Set<String> pipelines, Supplier<T> change) {
    try {
      return change.get();
    } finally {
      new AlertDelivery(changed, System.getenv()).flushOf(pipelines);
    }
  }

  /** Sends the alerts of a job that ran in a JVM of its own, which was given no address. */
  public void sendAlertsOf(PipelineSpec spec) {
    ChannelVariables variables = new ChannelVariables(System.getenv());
    try {
      if (spec.alerts().stream().anyMatch(rule -> variables.hasAddress(rule.channel()))) {
        new AlertDelivery(store(), System.getenv()).flush(spec);
      }
    } catch (PipelineException e) {
      System.err.println("Warning: any alerts stay queued. " + e.getMessage());
    }
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }

  /** Opens another store under the same actor, without passing it this store's secrets. */
  public RuntimeStore openOther(
      String url,
      Optional<String> environment,
      Optional<String> passwordFile,
      Optional<String> tokenFile) {
    Map<String, String> variables = new HashMap<>();
    Optional.ofNullable(System.getenv("PIPELINE_TARGET_PASSWORD"))
        .ifPresent(password -> variables.put("PIPELINE_STORE_PASSWORD", password));
    Optional.ofNullable(System.getenv("PIPELINE_TARGET_TOKEN"))
        .ifPresent(token -> variables.put("PIPELINE_TOKEN", token));
    Optional.ofNullable(System.getenv("PIPELINE_STORE_CA_FILE"))
        .ifPresent(file -> variables.put("PIPELINE_STORE_CA_FILE", file));
    Stream<String> flags =
        Stream.of(
                Optional.of("store=" + url),
                environment.map(name -> "env=" + name),
                passwordFile.map(file -> "store-password-file=" + file),
                tokenFile.map(file -> "token-file=" + file),
                Optional.ofNullable(settings.get("as")).map(name -> "as=" + name))
            .flatMap(Optional::stream);
    return new WorkerSettings(
            JobArguments.parse(
                flags.map(flag -> JobArguments.PREFIX + flag).toArray(String[]::new), variables))
        .openExistingStore();
  }

  public void print(Object forPrograms, String forPeople) {
    printLine(json ? JsonCodec.pretty(forPrograms) : forPeople);
    requireWritten();
  }

  /** Prints one value of a JSON stream, which is the same with and without {@code --json}. */
  public void printJsonLine(String value) {
    JobProcess.printJson(value);
    requireWritten();
  }

  private static void requireWritten() {
    if (System.out.checkError()) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot write to standard output: its disk is full, or its reader has gone.");
    }
  }

  /** Prints text that is meant to be saved as a file, and so is UTF-8 in every locale. */
  public void printFile(Object forPrograms, String text) {
    System.setOut(new PrintStream(System.out, true, UTF_8));
    print(forPrograms, text.stripTrailing());
  }

  /** Prints the report of a launch, and returns its exit status. */
  public int print(LaunchReport report) {
    if (report.refused()) {
      report.text().lines().map(SafeText::line).forEach(System.err::println);
    }
    if (json || !report.refused()) {
      printLine(json ? report.json() : report.text());
    }
    return report.exitCode().value();
  }

  private void printLine(String text) {
    if (json) {
      JobProcess.printJson(text);
    } else {
      System.out.println(text);
    }
  }
}
