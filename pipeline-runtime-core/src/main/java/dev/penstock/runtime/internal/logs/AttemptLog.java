package dev.penstock.runtime.internal.logs;

import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The files of one attempt's log. Each is a segment that is named for its offset in the whole
 * output, so a gap between two of them is what was left out. The first segment is the head, and
 * takes a quarter of the bound. Up to six more are the tail, and take an eighth each. Nothing is
 * ever rewritten, so the files are a valid log whenever their writer is killed.
 */
public record AttemptLog(RunLogFolder folder, int attempt) {
  private static final int TAIL_SEGMENTS = 6;

  /** Bytes of the log as they are on disk. */
  @SuppressWarnings("ArrayRecordComponent") // Stretches are never compared.
  record Stretch(long offset, byte[] bytes) {
    long end() {
      return offset + bytes.length;
    }
  }

  private record Segment(Path file, long start, long size) {
    long end() {
      return start + size;
    }
  }

  static long headBytes(long maxBytes) {
    return maxBytes / 4;
  }

  static long tailBytes(long maxBytes) {
    return maxBytes / 8 * TAIL_SEGMENTS;
  }

  public boolean exists() throws IOException {
    return !segments().isEmpty();
  }

  /** The offset at which the log ends so far. */
  public long end() throws IOException {
    List<Segment> segments = segments();
    return segments.isEmpty() ? 0 : segments.get(segments.size() - 1).end();
  }

  /**
   * Writes those of the bytes that lie beyond the log's end, and deletes what no longer fits its
   * bound. Repeating a call therefore changes nothing. The log exists afterwards, even if empty.
   */
  public void append(long offset, byte[] bytes, LogSpec limits) throws IOException {
    List<Segment> segments = segments();
    if (segments.isEmpty()) {
      folder.create(limits.keepFor());
      startSegment(segments, offset);
    }
    long known = segments.get(segments.size() - 1).end() - offset;
    int from = (int) Math.min(Math.max(known, 0), bytes.length);
    boolean full = false;
    while (from < bytes.length) {
      if (full || segments.get(segments.size() - 1).end() < offset + from) {
        startSegment(segments, offset + from);
      }
      Segment last = segments.get(segments.size() - 1);
      long capacity = segments.size() == 1 ? headBytes(limits.maxBytes()) : limits.maxBytes() / 8;
      int to = (int) Math.min(bytes.length, from + Math.max(0, capacity - last.size));
      full = to < bytes.length;
      int line = LogText.afterLastLine(bytes, from, to);
      if (full && last.size + line - from > capacity / 2) {
        to = line;
      }
      try (FileChannel out = RunLogFolder.open(last.file)) {
        ByteBuffer rest = ByteBuffer.wrap(bytes, from, to - from);
        while (rest.hasRemaining()) {
          out.write(rest, last.size + rest.position() - from);
        }
      }
      segments.set(segments.size() - 1, new Segment(last.file, last.start, last.size + to - from));
      from = to;
    }
    // A stream writes one log for longer than logs are kept.
    folder.touch();
  }

  public boolean isClosed() {
    return Files.exists(closedMark());
  }

  /** Tells readers whether more is to come. */
  public void setClosed(boolean closed) throws IOException {
    if (closed) {
      RunLogFolder.open(closedMark()).close();
    } else {
      Files.deleteIfExists(closedMark());
    }
    folder.touch();
  }

  /**
   * Reads about {@code limit} bytes as text.
   *
   * @param offset if negative, the page starts with the first line in that many last bytes
   */
  public LogPage read(long offset, int limit) throws IOException {
    // The mark is read first, so that a page which says closed has seen the log's true end.
    boolean closed = isClosed();
    long end = end();
    long next = offset < 0 ? Math.max(0, end + offset - 1) : offset;
    boolean inLine = offset < 0 && end + offset > 0;
    StringBuilder text = new StringBuilder();
    // The byte before the last ones is read too, since it tells whether they start with a line.
    for (int room = limit + (inLine ? 1 : 0); room > 0 && next < end; ) {
      Stretch stretch = bytesFrom(next, room).orElse(new Stretch(end, new byte[0]));
      byte[] bytes = stretch.bytes;
      if (stretch.offset > next) {
        text.append(
            "\n[... %s left out ...]\n\n".formatted(SafeText.count(stretch.offset - next, "byte")));
      }
      room -= bytes.length;
      int to = room == 0 && stretch.end() < end ? LogText.wholePart(bytes) : bytes.length;
      int from = inLine && stretch.offset == next ? LogText.afterFirstLine(bytes, to - 1) : 0;
      text.append(LogText.of(bytes, from, to));
      next = stretch.offset + to;
      inLine = false;
    }
    return new LogPage(text.toString(), next, Math.max(next, end), closed);
  }

  /** The first bytes that are kept at or after an offset, up to the limit or the next gap. */
  Optional<Stretch> bytesFrom(long offset, int limit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    long start = offset;
    for (Segment segment : segments()) {
      if (bytes.size() == 0) {
        start = Math.max(start, segment.start);
      }
      long next = start + bytes.size();
      if (segment.start <= next && next < segment.end() && bytes.size() < limit) {
        try (InputStream in = Files.newInputStream(segment.file, LinkOption.NOFOLLOW_LINKS)) {
          in.skipNBytes(next - segment.start);
          bytes.writeBytes(in.readNBytes(limit - bytes.size()));
        } catch (NoSuchFileException e) {
          // The writer has dropped this segment since it was listed, so it has made a newer one.
          return bytesFrom(offset, limit);
        }
      }
    }
    return bytes.size() == 0
        ? Optional.empty()
        : Optional.of(new Stretch(start, bytes.toByteArray()));
  }

  private void startSegment(List<Segment> segments, long start) throws IOException {
    while (segments.size() > TAIL_SEGMENTS) {
      Files.deleteIfExists(segments.remove(1).file);
    }
    Path file = folder.path().resolve(String.format(Locale.ROOT, "%s%018d.log", prefix(), start));
    RunLogFolder.open(file).close();
    segments.add(new Segment(file, start, 0));
  }

  private List<Segment> segments() throws IOException {
    List<Segment> segments = new ArrayList<>();
    for (Path file : folder.files()) {
      String name = file.getFileName().toString();
      if (name.startsWith(prefix()) && name.endsWith(".log")) {
        long start = Long.parseLong(name, prefix().length(), name.lastIndexOf('.'), 10);
        try {
          segments.add(new Segment(file, start, Files.size(file)));
        } catch (NoSuchFileException e) {
          // The writer has dropped this segment since it was listed.
        }
      }
    }
    return segments;
  }

  private Path closedMark() {
    return folder.path().resolve(prefix() + "closed");
  }

  private String prefix() {
    return "attempt-" + attempt + ".";
  }
}
