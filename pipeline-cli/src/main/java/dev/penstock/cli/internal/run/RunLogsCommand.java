package dev.penstock.cli.internal.run;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "logs", description = "Show what a run's job printed.")
final class RunLogsCommand extends BaseCommand implements Callable<Integer> {
  private static final int MAX_TAIL = 1_000_000;
  private static final String NOT_CLOSED = "This log was not closed, so its end may be missing.";
  private static final Duration POLL = Duration.ofMillis(250);

  /**
   * How long the log of an ended attempt may stay open and silent before its writer counts as dead.
   */
  private static final Duration LAST_WORDS = Duration.ofSeconds(6);

  @Parameters(paramLabel = "ID", description = "The run's id.")
  private String id = "";

  @Option(names = "--attempt", paramLabel = "N", description = "Which attempt. Default: the last.")
  private Optional<Integer> attempt = Optional.empty();

  @Option(
      names = {"-f", "--follow"},
      description = "Go on showing it until the run has ended.")
  private boolean follow;

  @Option(names = "--tail", paramLabel = "N", description = "Start with only its last N lines.")
  private Optional<Integer> tail = Optional.empty();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (tail.filter(lines -> lines < 0 || lines > MAX_TAIL).isPresent()) {
      throw PipelineException.invalid("Cannot use that --tail: it must be from 0 to 1,000,000.");
    }
    RunRecord run = run();
    int attempts = run.attempts().size();
    if (attempt.filter(number -> number < 1 || number > attempts).isPresent()) {
      throw PipelineException.invalid(
          "Cannot show attempt %s of run %s: it has had %s. Leave --attempt out for the last."
              .formatted(attempt.get(), id, SafeText.count(attempts, "attempt")));
    }
    RunLogs logs = new RunLogs(store(), session().settings(), run);
    if (follow && !(attempts == 0 && run.status().isFinal())) {
      follow(logs, attempt.orElse(Math.max(attempts, 1)));
    } else {
      show(logs, run, attempt.orElse(attempts));
    }
    return ExitCode.OK.value();
  }

  private void show(RunLogs logs, RunRecord run, int number) throws IOException {
    StringBuilder whole = new StringBuilder();
    LogPage last =
        copy(logs, number, 0, tail, session().isJson() ? whole::append : this::write)
            .orElseThrow(() -> logs.missing(run, number));
    if (session().isJson()) {
      print(json(number, whole.toString()).with("closed", last.closed()), "");
    } else if (!last.closed() && hasEnded(run, number)) {
      note(NOT_CLOSED);
    } else if (last.end() == 0) {
      note("Attempt %s has printed nothing.".formatted(number));
    }
  }

  private void follow(RunLogs logs, int first) throws IOException, InterruptedException {
    logs.requireKept();
    Optional<Integer> lines = run().attempts().isEmpty() ? Optional.empty() : tail;
    for (int number = first; awaitAttempt(number); number++) {
      if (number > first) {
        note("Attempt " + number + ":");
      }
      if (!followAttempt(logs, number, lines)) {
        RunRecord run = run();
        PipelineException missing = logs.missing(run, number);
        if (attempt.isPresent() || (run.status().isFinal() && run.attempts().size() == number)) {
          throw missing;
        }
        note(String.valueOf(missing.getMessage()));
      }
      if (attempt.isPresent()) {
        return;
      }
      lines = Optional.empty();
    }
  }

  /** Returns false if the run ends without that attempt. */
  private boolean awaitAttempt(int number) throws InterruptedException {
    for (boolean told = false; ; told = true) {
      RunRecord run = run();
      if (run.attempts().size() >= number || run.status().isFinal()) {
        return run.attempts().size() >= number;
      }
      if (!told) {
        note("Waiting for attempt %s to be launched. Stop with Ctrl-C.".formatted(number));
      }
      Thread.sleep(POLL.toMillis() * 2);
    }
  }

  /** Returns false if the attempt has no log here. */
  private boolean followAttempt(RunLogs logs, int number, Optional<Integer> firstLines)
      throws IOException, InterruptedException {
    Optional<LogPage> seen = Optional.empty();
    long start = System.nanoTime();
    long lastSign = start;
    boolean told = false;
    while (true) {
      RunRecord run = run();
      boolean ended = hasEnded(run, number);
      long offset = seen.map(LogPage::next).orElse(0L);
      Optional<Integer> lines = seen.isEmpty() ? firstLines : Optional.empty();
      Optional<LogPage> page = copy(logs, number, offset, lines, text -> stream(number, text));
      boolean grew = page.filter(read -> read.next() > offset).isPresent();
      seen = page.isPresent() ? page : seen;
      long now = System.nanoTime();
      // The attempt ends in the store before its JVM or its after_publish command stops printing.
      lastSign = !ended || (grew && offset > 0) ? now : lastSign;
      boolean over =
          seen.filter(LogPage::closed).isPresent() || now - lastSign > LAST_WORDS.toNanos();
      if (ended && over && page.filter(LogPage::hasMore).isEmpty()) {
        if (seen.filter(read -> !read.closed()).isPresent()) {
          note(NOT_CLOSED);
        }
        return seen.isPresent();
      }
      if (seen.isEmpty() && !ended && !told && now - start > LAST_WORDS.toNanos()) {
        note(String.valueOf(logs.missing(run, number).getMessage()));
        told = true;
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** The store ends a killed attempt only when the run is taken over, so its lease counts too. */
  private static boolean hasEnded(RunRecord run, int number) {
    return run.attempts().get(number - 1).endedAt().isPresent()
        || run.leaseExpiresAt().filter(Instant.now()::isAfter).isPresent();
  }

  /** Copies the log up to where it ended at the start, and returns the last page. */
  private static Optional<LogPage> copy(
      RunLogs logs, int number, long offset, Optional<Integer> lines, Consumer<String> out)
      throws IOException {
    LastLines last = new LastLines(lines.orElse(0));
    Consumer<String> sink = lines.isPresent() ? last::add : out;
    Optional<LogPage> page = logs.read(number, offset);
    long end = page.map(LogPage::end).orElse(0L);
    while (page.isPresent()) {
      sink.accept(page.get().text());
      if (page.get().next() >= end) {
        break;
      }
      page = logs.read(number, page.get().next());
    }
    out.accept(last.text());
    return page;
  }

  private void stream(int number, String text) {
    if (!session().isJson()) {
      write(text);
    } else if (!text.isEmpty()) {
      session().printJsonLine(JsonCodec.write(json(number, text)));
    }
  }

  /** Writes UTF-8 in every locale, since the job's own bytes were that. */
  private void write(String text) {
    System.out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
    if (System.out.checkError()) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot write to standard output: its disk is full, or its reader has gone.");
    }
  }

  private JsonObject json(int number, String text) {
    return new JsonObject().with("runId", id).with("attempt", number).with("text", text);
  }

  private RunRecord run() {
    return StoreRetry.briefly(() -> RunsCommand.find(store(), id));
  }

  private static void note(String text) {
    System.err.println(SafeText.line(text));
  }
}
