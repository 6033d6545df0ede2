package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.logs.OutputBacklog.OutputBatch;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.worker.WorkerSite;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a job's output as an attempt's log. Output waits in an {@link OutputBacklog}, from which
 * this recorder's own thread masks and writes it. A slow or broken disk therefore never holds the
 * job up. Thread-safe.
 */
public final class LogRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration TOUCH_EVERY = Duration.ofHours(1);
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(15);
  private static final Duration LONGEST_CLOSE_AT_SHUTDOWN = Duration.ofSeconds(3);

  private final OutputBacklog backlog;
  private final Supplier<Optional<LogRequest>> requests;
  private final WorkerSite site;
  private final Path base;
  private final Supplier<RuntimeStore> store;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean failed;
  private boolean stopped;

  private LogRecorder(
      LogSpec logs,
      Supplier<Optional<LogRequest>> request,
      WorkerSite site,
      Path base,
      Supplier<RuntimeStore> store) {
    requests = request;
    this.site = site;
    this.base = base;
    this.store = store;
    backlog = new OutputBacklog(logs.maxBytes());
    thread = DaemonThreads.make("log", this::record);
  }

  /**
   * Starts to take output.
   *
   * @param request is asked until it names the attempt; if it never does, nothing is written
   * @param base where a relative location starts
   * @param store is called only if the log is to be sent to a server
   */
  public static LogRecorder start(
      LogSpec logs,
      Supplier<Optional<LogRequest>> request,
      WorkerSite site,
      Path base,
      Supplier<RuntimeStore> store) {
    LogRecorder recorder = new LogRecorder(logs, request, site, base, store);
    recorder.thread.start();
    return recorder;
  }

  /** Takes the buffer's remaining bytes, without waiting. */
  public synchronized void add(JobStream stream, ByteBuffer bytes) {
    if (stopped) {
      return;
    }
    try {
      backlog.add(stream, bytes);
    } catch (OutOfMemoryError e) {
      backlog.dropTail(stream, bytes.remaining());
      fail("this process is short of memory. Lower logs.max_size.");
    }
  }

  /**
   * Takes no more output, because a pipeline inside the job has {@linkplain EnclosingLogs asked}.
   */
  public synchronized void stop() {
    if (!stopped) {
      Stream.of(JobStream.values()).forEach(backlog::endStream);
      add(
          JobStream.ERR,
          StandardCharsets.UTF_8.encode(
              "[The rest is left out: the job launched a pipeline that has secrets or keeps no log.]\n"));
      stopped = true;
    }
  }

  /** Whether there are values to mask. That is assumed of a JVM that has yet to claim its run. */
  public boolean hasSecrets() {
    return requests.get().map(request -> !secrets(request).isEmpty()).orElse(true);
  }

  /** Ends the stream's last line. A later command may use the stream again. */
  public void endStream(JobStream stream) {
    backlog.endStream(stream);
  }

  /** Reports that the log is incomplete. Only the first report is printed. */
  public void fail(String cause) {
    failed = true;
    warn("Cannot keep the job's log: " + cause + " The run is not affected.");
  }

  boolean hasFailed() {
    return failed;
  }

  /** Writes and sends the rest, and waits a bounded time for that. */
  @Override
  public void close() {
    if (isClosing()) {
      return;
    }
    backlog.close();
    closing.countDown();
    boolean interrupted = Thread.interrupted();
    DaemonThreads.join(
        List.of(thread), ShutdownHook.isShuttingDown() ? LONGEST_CLOSE_AT_SHUTDOWN : LONGEST_CLOSE);
    if (thread.isAlive()) {
      warn(
          "Cannot wait any longer for the job's log to be written and sent. Its end may be missing.");
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void record() {
    try {
      Optional<LogRequest> request = requests.get();
      for (boolean last = false; request.isEmpty() && !last; request = requests.get()) {
        last = pause(POLL);
      }
      if (request.isPresent()) {
        record(request.get());
      }
    } catch (PipelineException e) {
      fail(String.valueOf(e.getMessage()).replaceFirst("^Cannot", "cannot"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void record(LogRequest request) throws InterruptedException {
    LogLocations home = LogLocations.of(site.home(), site.environment());
    Optional<Path> named = LogLocations.resolve(request.logs(), base, site);
    AttemptLog log = LogLocations.in(named.orElse(home.main()), request.runId(), request.attempt());
    LogLocations locations = named.map(home::remember).orElse(home);
    Optional<LogShipper> shipper =
        request.remote()
            ? Optional.of(new LogShipper(log, request.runId(), store, this::warn))
            : Optional.empty();
    MaskingWriter writer =
        new MaskingWriter(
            log,
            request.logs(),
            secrets(request),
            e ->
                fail(
                    "%s cannot be written (%s)."
                        .formatted(log.folder().path(), IoErrors.describe(e))));
    writer.open(request.resumed() ? shipper.map(LogShipper::resume).orElse(0L) : 0);
    shipper.ifPresent(LogShipper::start);
    Thread expiry = DaemonThreads.start("log-expiry", () -> locations.expireIfDue(Instant.now()));
    for (boolean last = false; !last; ) {
      last = isClosing();
      OutputBatch batch = backlog.take(TOUCH_EVERY);
      long start = System.nanoTime();
      long bytes = writer.write(batch);
      // A flood gets a twentieth of one core. A few lines are written almost at once.
      long rest = Math.min(20 * (System.nanoTime() - start), 250 * bytes);
      pause(Duration.ofNanos(Math.min(rest, 2_000_000_000)).plusMillis(5));
    }
    writer.close();
    if (shipper.isPresent()) {
      shipper.get().finish();
    }
    DaemonThreads.join(List.of(expiry), Duration.ofSeconds(1));
  }

  private Set<String> secrets(LogRequest request) {
    Set<String> secrets = new HashSet<>(KnownSecrets.among(site.storeFlags(), List.of()));
    secrets.addAll(KnownSecrets.among(site.environment(), request.secretVariables()));
    return secrets;
  }

  private boolean pause(Duration time) throws InterruptedException {
    return closing.await(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  private boolean isClosing() {
    return closing.getCount() == 0;
  }

  private void warn(String message) {
    if (warned.compareAndSet(false, true)) {
      LOG.warn("{}", message);
    }
  }
}
