package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.scheduling.PeriodicTasks;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends queued alerts to the channels whose addresses this process has, and leaves the others
 * queued. A channel or a store that is down never makes it throw or wait long. Thread-safe.
 */
public final class AlertDelivery {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final String CONSOLE = "PIPELINE_CONSOLE_URL";
  private static final Pattern CONSOLE_URL =
      Pattern.compile("https?://[\\w.:\\[\\]-]{1,300}(/[\\w.~/%-]{0,300})?");

  /** Longer than a channel's timeout, so that the failure of one that hangs is recorded. */
  private static final Duration LONGEST_WAIT = AlertChannel.TIMEOUT.plusSeconds(2);

  private static final Duration WAIT_IN_SHUTDOWN = Duration.ofSeconds(3);

  /** After an outage, workers get this long to renew their leases before they count as dead. */
  private static final Duration TIME_TO_RENEW = Duration.ofSeconds(30);

  /** What one sender works on: a channel's alerts of some pipelines, or of all if none is named. */
  private record AlertQueue(String channel, Set<String> pipelines) {}

  private final RuntimeStore store;
  private final Map<String, String> environment;
  private final ChannelVariables variables;
  private final Map<AlertQueue, Optional<ChannelSender>> senders = new ConcurrentHashMap<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public AlertDelivery(RuntimeStore store, Map<String, String> environment) {
    this.store = store;
    this.environment = environment;
    variables = new ChannelVariables(environment);
  }

  /**
   * Sends a test message straight to a channel, past the store.
   *
   * @throws PipelineException unless the channel accepts it
   */
  public static AlertMessage test(String written, Map<String, String> environment) {
    String name = NotifyRule.channelName(written);
    ChannelVariables variables = new ChannelVariables(environment);
    if (!variables.hasAddress(name)) {
      Set<String> here = new TreeSet<>(variables.names());
      here.removeIf(each -> !variables.hasAddress(each));
      throw PipelineException.invalid(
          "Cannot test that channel: it has no address on this machine%s. Set %s, or run the test where that is set."
              .formatted(
                  here.isEmpty() ? "" : "; " + ChannelVariables.choices(here),
                  ChannelVariables.variable(NameRules.isValid(written) ? name : "name")));
    }
    ExitCode code = ExitCode.INVALID;
    try {
      AlertChannel channel = variables.open(name);
      AlertMessage message = AlertMessage.test(name, console(environment));
      code = ExitCode.FAILED;
      channel.send(message);
      return message;
    } catch (ChannelException e) {
      throw new PipelineException(code, "Cannot send to " + name + ": " + e.getMessage() + ".");
    }
  }

  /**
   * Warns, once for each, of a definition's channels that are malformed, or that neither this
   * process nor a server has.
   */
  public void warnOfUnset(PipelineSpec spec) {
    for (NotifyRule rule : spec.alerts()) {
      String name = rule.channel();
      if (!warned.add(name)) {
        continue;
      }
      variables
          .malformation(name)
          .ifPresent(cause -> LOG.warn("Alerts for {} will stay queued: {}", name, cause));
      if (!variables.names().contains(name) && !isOnServer(name)) {
        LOG.warn(
            "{} is not set, so alerts for {} stay queued until a process that has it sends them.",
            ChannelVariables.variable(name),
            name);
      }
    }
  }

  /** Sends what is due for a definition's pipeline. One that names no channel costs nothing. */
  public void flush(PipelineSpec spec) {
    if (!spec.alerts().isEmpty()) {
      flushOf(Set.of(spec.pipelineId()));
    }
  }

  /**
   * Sends what is due for these pipelines alone, since this process's address for a channel may not
   * be the one that other pipelines mean.
   */
  public void flushOf(Set<String> pipelines) {
    if (!pipelines.isEmpty()) {
      flush(pipelines);
    }
  }

  /** Sends what is due on every channel, for at most ten seconds. */
  public void flush() {
    flush(Set.of());
  }

  /** As {@link #flush()}, after a look for dead workers, missed deadlines and stale assets. */
  public void noticeAndFlush() {
    try {
      store.alerts().noticeDeadWorkers();
      store.alerts().notice(false);
    } catch (PipelineException e) {
      LOG.warn("Cannot look for missed deadlines now. {}", e.getMessage());
    }
    flush();
  }

  /** Tries everything that waits, however long it takes, and returns how many were sent. */
  public int sendAll() {
    DaemonThreads.join(start(Set.of(), true), Duration.ofDays(1));
    return senders.values().stream().flatMap(Optional::stream).mapToInt(ChannelSender::sent).sum();
  }

  /**
   * Looks for dead workers, missed deadlines and stale assets, and sends what is due, until the
   * tasks close.
   */
  public void watchWith(PeriodicTasks tasks) {
    AtomicLong reachableSince = new AtomicLong(System.nanoTime());
    tasks.every(
        Duration.ofSeconds(5),
        "watch on deadlines",
        () -> {
          try {
            if (System.nanoTime() - reachableSince.get() > TIME_TO_RENEW.toNanos()) {
              store.alerts().noticeDeadWorkers();
            }
            store.alerts().notice(false);
          } catch (StoreUnavailable e) {
            reachableSince.set(System.nanoTime());
            throw e;
          }
        });
    if (variables.names().stream().anyMatch(variables::hasAddress)) {
      tasks.every(Duration.ofSeconds(1), "delivery of alerts", () -> start(Set.of(), false));
    }
  }

  private void flush(Set<String> pipelines) {
    if (variables.names().stream().noneMatch(variables::hasAddress)) {
      return;
    }
    // The store is asked on a thread too, since a server that is down keeps a caller waiting.
    Thread whole = DaemonThreads.start("alerts", () -> sendAndWait(pipelines));
    // The thread of a job that was stopped may be interrupted, and that job needs its alert too.
    boolean interrupted = Thread.interrupted();
    DaemonThreads.join(
        List.of(whole),
        interrupted || ShutdownHook.isShuttingDown() ? WAIT_IN_SHUTDOWN : LONGEST_WAIT);
    if (whole.isAlive()) {
      LOG.warn("Some alerts are not sent yet, and stay queued. 'pipeline alerts list' shows them.");
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void sendAndWait(Set<String> pipelines) {
    try {
      DaemonThreads.join(start(pipelines, false), LONGEST_WAIT.multipliedBy(2));
    } catch (PipelineException e) {
      LOG.warn("Cannot send alerts now, so they stay queued. {}", e.getMessage());
    }
  }

  private List<Thread> start(Set<String> pipelines, boolean eager) {
    return store.alerts().due(eager).stream()
        .filter(variables::hasAddress)
        .flatMap(
            name -> senders.computeIfAbsent(new AlertQueue(name, pipelines), this::sender).stream())
        .map(sender -> sender.wake(eager))
        .toList();
  }

  /** A process that cannot use a channel takes none of its alerts, so that another may. */
  private Optional<ChannelSender> sender(AlertQueue queue) {
    String name = queue.channel();
    try {
      AlertChannel channel = variables.open(name);
      if (channel.isInstalled()) {
        return Optional.of(
            new ChannelSender(
                store.alerts(), name, queue.pipelines(), channel, console(environment)));
      }
      LOG.warn(
          "Cannot send alerts to {}: mail needs org.eclipse.angus:angus-mail on the classpath. They stay queued.",
          name);
    } catch (ChannelException e) {
      LOG.warn("Cannot send alerts to {}: {}. They stay queued.", name, e.getMessage());
    }
    return Optional.empty();
  }

  private boolean isOnServer(String name) {
    try {
      return store.alerts().channels().contains(name);
    } catch (PipelineException e) {
      return false;
    }
  }

  private static Optional<String> console(Map<String, String> environment) {
    String url = environment.getOrDefault(CONSOLE, "").strip();
    if (CONSOLE_URL.matcher(url).matches()) {
      return Optional.of(url.replaceFirst("/+$", ""));
    }
    if (!url.isEmpty()) {
      LOG.warn("Leaving links out of alerts: write {} as https://HOST.", CONSOLE);
    }
    return Optional.empty();
  }
}
