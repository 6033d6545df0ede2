package dev.penstock.testkit.internal.watch;

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.MDC;
import org.slf4j.event.LoggingEvent;

/** Captures what one launch logs and prints, with any logging backend. */
public final class OutputCapture {
  /** The standard streams are global, so only one capture replaces them at a time. */
  private static final Object STREAMS = new Object();

  private final WorkObserver observer = new WorkObserver(this::see);
  private final Queue<String> logged = new ConcurrentLinkedQueue<>();
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  /** Runs the launch and captures its output. Call it only once. */
  public <T> T around(Supplier<T> launch) {
    synchronized (STREAMS) {
      PrintStream realOut = System.out;
      PrintStream realErr = System.err;
      System.setOut(tee(realOut, out));
      System.setErr(tee(realErr, err));
      try {
        return observer.during(launch::get);
      } catch (RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new IllegalStateException(e);
      } finally {
        System.setOut(realOut);
        System.setErr(realErr);
      }
    }
  }

  /** Returns the captured text of the log and of each standard stream. */
  public Map<String, String> captured() {
    Map<String, String> captured = new LinkedHashMap<>();
    captured.put("the log", String.join("\n", logged));
    captured.put("standard output", out.toString(Charset.defaultCharset()));
    captured.put("standard error", err.toString(Charset.defaultCharset()));
    return captured;
  }

  private Object see(Object real) {
    if (real instanceof Object[] call && isWritten((String) call[0], call[1])) {
      String name =
          call[1] instanceof Logger logger
              ? logger.getName()
              : ((java.util.logging.Logger) call[1]).getName();
      if (name != null && name.startsWith("io.zonky.")) {
        // The embedded server's log quotes the rows that it refuses, which is no leak of the job's.
        return real;
      }
      Map<String, String> ids = MDC.getCopyOfContextMap();
      logged.add(
          "%s %s: %s%s"
              .formatted(
                  call[0],
                  name,
                  spell(Arrays.copyOfRange(call, 2, call.length)),
                  ids == null || ids.isEmpty() ? "" : " " + ids));
    }
    return real;
  }

  /** Info and above count even where tests have silenced them, since production has not. */
  private static boolean isWritten(String method, Object logger) {
    return switch (method) {
      case "trace" -> ((Logger) logger).isTraceEnabled();
      case "debug" -> ((Logger) logger).isDebugEnabled();
      default -> true;
    };
  }

  private static String spell(@Nullable Object value) {
    if (value instanceof Object[] several) {
      return Stream.of(several).map(OutputCapture::spell).collect(joining(" ")).strip();
    }
    if (value instanceof Throwable thrown) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      return trace.toString();
    }
    if (value instanceof LogRecord it) {
      return spell(new Object[] {it.getMessage(), it.getParameters(), it.getThrown()});
    }
    if (value instanceof LoggingEvent it) {
      return spell(
          new Object[] {
            it.getMessage(), it.getArgumentArray(), it.getKeyValuePairs(), it.getThrowable()
          });
    }
    return Objects.toString(value, "");
  }

  private PrintStream tee(PrintStream real, ByteArrayOutputStream copy) {
    OutputStream both =
        new OutputStream() {
          @Override
          public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            real.write(bytes, from, length);
            if (observer.watchesThisThread()) {
              copy.write(bytes, from, length);
            }
          }

          @Override
          public void flush() {
            real.flush();
          }
        };
    return new PrintStream(both, true, Charset.defaultCharset());
  }
}
