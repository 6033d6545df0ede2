package dev.penstock.cli.internal.server;

import dev.penstock.cli.internal.launch.ReportingLauncher;
import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.launch.StoredRunLauncher;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.JdbcStoreProvider;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.server.internal.TlsIdentity;
import dev.penstock.server.internal.background.BackgroundTasks;
import dev.penstock.server.internal.background.TakeoverGracePeriod;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Serve the store over HTTP, with its scheduler, recovery, alerts, lineage delivery and console.")
public final class ServeCommand extends BaseCommand implements Callable<Integer> {
  @Option(
      names = "--port",
      paramLabel = "N",
      description = "0 takes any that is free. Default: ${DEFAULT-VALUE}.")
  private int port = ListenOptions.PORT;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "0.0.0.0 lets other machines in. Default: ${DEFAULT-VALUE}.")
  private String host = ListenOptions.LOOPBACK;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The certificate chain, in PEM. Serves HTTPS.")
  private Optional<Path> certificates = Optional.empty();

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its key, in PEM. Default: in the same file.")
  private Optional<Path> key = Optional.empty();

  @Option(
      names = "--rate-limit",
      paramLabel = "N",
      description =
          "Requests a second for each token, heartbeats aside. Default: ${DEFAULT-VALUE}.")
  private int rate = ListenOptions.RATE;

  @Option(
      names = "--worker",
      paramLabel = "N",
      arity = "0..1",
      fallbackValue = "2",
      description = "Also launch runs on this machine, N at once (2 if not given).")
  private Optional<Integer> worker = Optional.empty();

  @Mixin private final SparkOptions spark = new SparkOptions();

  @Override
  public Integer call() {
    worker.ifPresent(runs -> ReportingLauncher.requireParallelism("--worker", runs));
    if (worker.isEmpty() && !spark.settings().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot use --spark-conf: this server launches nothing. Add --worker.");
    }
    if (key.isPresent() && certificates.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot use --tls-key without a certificate. Add --tls-cert.");
    }
    ListenOptions listening =
        new ListenOptions(
            host, port, certificates.map(file -> TlsIdentity.read(file, key.orElse(file))), rate);
    WorkerSettings settings = session().settings();
    ChannelVariables channels =
        new ChannelVariables(settings.environment()).requireWellFormed("serve");
    StoreProvider.StoreAddress address = settings.address();
    if (address.actor().isPresent()) {
      throw PipelineException.invalid(
          "Cannot use --as with a server: it takes each actor from a token. Leave it out.");
    }
    return StoredRunLauncher.delayingShutdown(
        ExitCode.OK,
        () -> {
          TakeoverGracePeriod grace = new TakeoverGracePeriod(TakeoverGracePeriod.GRACE);
          try (JdbcStore store =
                  grace.over(
                      JdbcStore.open(JdbcStoreProvider.database(address), address.environment())
                          .withChannels(channels.names()));
              StoreServer server = new StoreServer(store, settings, listening);
              BackgroundTasks tasks = new BackgroundTasks(store, settings, grace)) {
            announce(store, server.url(), listening);
            serveUntilStopped(store);
          }
          return ExitCode.OK.value();
        });
  }

  private void serveUntilStopped(JdbcStore store) {
    if (worker.isPresent()) {
      RuntimeStore own =
          store.as(new StoreCaller(CallerCredentials.SERVER, true, TokenScope.STORE, false));
      new DueRunDispatcher(own, new ReportingLauncher(session(), own, spark.settings(), false))
          .work(Set.of(), worker.get(), false);
      return;
    }
    Semaphore stopped = new Semaphore(0);
    new ShutdownHook(stopped::release);
    stopped.acquireUninterruptibly();
  }

  private void announce(RuntimeStore store, URI url, ListenOptions listening) {
    if (listening.tls().isEmpty() && !listening.isLoopback()) {
      System.err.println(
          "Tokens will cross the network unencrypted. Add --tls-cert, or keep a proxy with TLS in front.");
    }
    if (session().isJson()) {
      session().printJsonLine(JsonCodec.write(new JsonObject().with("url", url.toString())));
      return;
    }
    boolean hasTokens =
        store.tokens().list().stream().anyMatch(token -> token.revokedAt().isEmpty());
    System.out.println(
        """
        Serving on %1$s. Stop with Ctrl-C or SIGTERM.
          Sign in  Open %1$s/ and paste a token. %2$s, with this server's store settings:
                   pipeline tokens create NAME --role admin
          Jobs     PIPELINE_STORE=%1$s PIPELINE_TOKEN=TOKEN
          Runs     %3$s\
        """
            .formatted(
                url,
                hasTokens ? "To make another" : "There is none yet; make one",
                worker
                    .map(runs -> "are launched here, " + runs + " at once.")
                    .orElse("are launched by 'pipeline worker'. This server starts no program.")));
  }
}
