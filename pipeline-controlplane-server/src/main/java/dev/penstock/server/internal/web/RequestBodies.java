package dev.penstock.server.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.internal.text.SafeText;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.IntConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads the body of a request, up to a limit. */
public final class RequestBodies {
  private static final int MAX_DRAINED = 256 << 10;

  private RequestBodies() {}

  /** Reads a small body outside the budget, for a caller who need not be authenticated. */
  public static byte[] read(Context http, int max) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copy(http, bytes, max, count -> {});
    return bytes.toByteArray();
  }

  static void copy(Context http, OutputStream out, long max, IntConsumer onRead)
      throws IOException {
    long length = http.req().getContentLengthLong();
    if (length > max) {
      if (length <= MAX_DRAINED) {
        // Closing with unread bytes resets the connection, and the client may then lose the
        // refusal.
        long unused =
            refusingBrokenBody(
                () -> http.bodyInputStream().transferTo(OutputStream.nullOutputStream()));
      }
      throw tooLarge(max);
    }
    String encoding = requireNonNullElse(http.header("Content-Encoding"), "identity").strip();
    if (!encoding.matches("(?i)identity|gzip")) {
      throw new HttpRefusal(415, "Cannot read that request: send its body as it is, or with gzip.");
    }
    InputStream in =
        refusingBrokenBody(
            () ->
                encoding.equalsIgnoreCase("gzip")
                    ? new GZIPInputStream(http.bodyInputStream())
                    : http.bodyInputStream());
    byte[] buffer = new byte[8_192];
    long total = 0;
    for (int count; (count = refusingBrokenBody(() -> in.read(buffer))) >= 0; ) {
      total += count;
      if (total > max) {
        throw tooLarge(max);
      }
      onRead.accept(count);
      out.write(buffer, 0, count);
    }
  }

  private interface IoSupplier<T> {
    T read() throws IOException;
  }

  private static <T> T refusingBrokenBody(IoSupplier<T> reading) {
    try {
      return reading.read();
    } catch (ZipException e) {
      throw new HttpRefusal(
          400, "Cannot read that request: its body is not the gzip that it claims to be.");
    } catch (IOException e) {
      throw new HttpRefusal(
          408, "Cannot read that request: its body stalled, or was cut short. Send it again.");
    }
  }

  private static HttpRefusal tooLarge(long max) {
    return new HttpRefusal(
        413,
        "Cannot read that request: its body is larger than %s. Send less at once."
            .formatted(SafeText.count(max, "byte")));
  }
}
