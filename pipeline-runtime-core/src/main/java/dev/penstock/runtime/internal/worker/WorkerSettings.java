package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The home, the store and the identity of this process. A flag overrides its variable. */
public final class WorkerSettings {
  private final JobArguments arguments;

  public WorkerSettings(JobArguments arguments) {
    this.arguments = arguments;
  }

  public static WorkerSettings fromEnvironment(Map<String, String> environment) {
    return new WorkerSettings(JobArguments.parse(new String[0], environment));
  }

  /** The name under which changes are audited if the caller gives none. */
  public static String defaultActor() {
    return System.getProperty("user.name", "unknown");
  }

  public Map<String, String> environment() {
    return arguments.environment();
  }

  public Path home() {
    // Container specs and service files pass a ~ on unexpanded.
    String home = arguments.setting("home").orElse("~/.pipeline");
    Path path =
        home.equals("~") || home.startsWith("~/")
            ? Path.of(userHome(), home.substring(1))
            : Path.of(home);
    return path.toAbsolutePath().normalize();
  }

  public WorkerIdentity worker() {
    return new WorkerIdentity(
        ProcessHandle.current().pid() + "@" + host(),
        arguments.setting("git-sha").map(sha -> NameRules.requireText("git SHA", sha)),
        arguments.setting("git-url").flatMap(WorkerSettings::repository),
        arguments.setting("image-digest").map(id -> NameRules.requireText("image digest", id)),
        LineageConfig.of(environment()).namespace());
  }

  public WorkerSite site() {
    Map<String, String> storeFlags = new HashMap<>();
    for (String name : List.of("store", "store-password-file", "token-file")) {
      arguments
          .flag(name)
          .ifPresent(value -> storeFlags.put("PIPELINE_" + NameRules.asVariable(name), value));
    }
    return new WorkerSite(home(), environment(), worker(), storeFlags);
  }

  public RuntimeStore openStore() {
    StoreProvider.StoreAddress address = address();
    return provider(address.url()).open(address);
  }

  /**
   * Opens a store, but refuses to create one that was named. The default store is still created.
   */
  public RuntimeStore openExistingStore() {
    StoreProvider.StoreAddress address = address();
    StoreProvider provider = provider(address.url());
    if (arguments.setting("store").isPresent()) {
      provider.requireExisting(address);
    }
    return provider.open(address);
  }

  /** Upgrades the store's format, and returns a sentence on what was done. */
  public String migrateStore() {
    StoreProvider.StoreAddress address = address();
    return provider(address.url()).migrate(address);
  }

  // The JVM says "?" for a user id that has no account, which is common in containers.
  private String userHome() {
    String home = System.getProperty("user.home", "?");
    return home.equals("?") ? environment().getOrDefault("HOME", ".") : home;
  }

  public StoreProvider.StoreAddress address() {
    StoreProvider.StoreAddress address =
        new StoreProvider.StoreAddress(
            arguments.setting("store").orElseGet(this::defaultStore),
            secret("store-password", "the store's password"),
            secret("token", "the token"),
            arguments.variable("STORE_CA_FILE").map(Path::of),
            arguments.setting("env"),
            arguments.flag("as"));
    // A variable may be set for another store, but a flag is meant for this one.
    if (arguments.flag("store-password-file").isPresent()
        && address.url().matches("(?is)(jdbc:sqlite|https?):.*")) {
      throw PipelineException.invalid(
          "Cannot use a password file: only a PostgreSQL store has a password. Name one, or leave the file out.");
    }
    if (arguments.flag("token-file").isPresent() && address.url().startsWith("jdbc:")) {
      throw PipelineException.invalid(
          "Cannot use a token file: only a server takes a token. Name one as the store, or leave the file out.");
    }
    return address;
  }

  private String defaultStore() {
    if (environment().containsKey("KUBERNETES_SERVICE_HOST")
        || environment().getOrDefault("CONTAINER_ID", "").startsWith("container_")) {
      throw PipelineException.invalid(
          "Cannot use the default store on Kubernetes or YARN: each container would get its own."
              + " Set PIPELINE_STORE to a shared one, such as jdbc:postgresql://host/database.");
    }
    try {
      if (!Files.isDirectory(home())) {
        Files.createDirectories(home());
      }
      return "jdbc:sqlite:" + home().resolve("store.db").toUri();
    } catch (IOException e) {
      throw new PipelineException(
          IoErrors.isDiskFull(e) ? ExitCode.RETRYABLE : ExitCode.INVALID,
          "Cannot make the folder %s: %s. Set PIPELINE_HOME to one that you can write to."
              .formatted(home(), IoErrors.describe(e)));
    }
  }

  private Optional<String> secret(String name, String what) {
    Optional<String> direct = arguments.variable(NameRules.asVariable(name));
    if (direct.isPresent() && arguments.flag(name + "-file").isEmpty()) {
      return direct;
    }
    return arguments.setting(name + "-file").map(file -> firstLine(file, what));
  }

  private static String firstLine(String file, String what) {
    try {
      return TextFile.read(Path.of(file))
          .lines()
          .filter(line -> !line.isBlank())
          .findFirst()
          .orElseThrow(
              () ->
                  PipelineException.invalid(
                      "Cannot read "
                          + what
                          + " file: it is empty. Put the secret in its first line."));
    } catch (IOException e) {
      // Someone may have put the secret itself where its file's name goes.
      throw PipelineException.invalid(
          "Cannot read %s file: %s."
              .formatted(what, IoErrors.describe(e).replace(Path.of(file).toString(), "it")));
    }
  }

  private static StoreProvider provider(String url) {
    JsonWarmUp.start();
    List<StoreProvider> providers = ServiceLookup.load(StoreProvider.class);
    if (providers.isEmpty()) {
      throw ServiceLookup.missing("open a store", "pipeline-controlplane-client");
    }
    return providers.stream()
        .filter(provider -> provider.accepts(url))
        .findFirst()
        .orElseThrow(StoreProvider::unknownUrl);
  }

  // InetAddress.getLocalHost can stall for seconds on a DNS look-up.
  private String host() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      return environment()
          .getOrDefault("HOSTNAME", environment().getOrDefault("COMPUTERNAME", "localhost"));
    }
  }

  /** A remote as git shows it, as a URI with no user or token. */
  private static Optional<String> repository(String remote) {
    String url =
        remote
            .strip()
            .replace(" ", "%20")
            .replaceFirst("^[\\w.-]+@([\\w.-]+):(?!//)/?", "ssh://$1/")
            .replaceFirst("://[^/]*@", "://");
    if (!url.matches(
        "[a-z][a-z+]*://[\\w.:~/+-]{1,1000}(%\\p{XDigit}{2}[\\w.:~/+-]{0,1000}){0,50}")) {
      LoggerFactory.getLogger(PipelineRuntime.class)
          .warn("Leaving the git URL out: write it as https://HOST/PATH or git@HOST:PATH.");
      return Optional.empty();
    }
    return Optional.of(url);
  }
}
