package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedByInterruptException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name, size and digest of each file of a version, for sinks that hold files. Keep its {@link
 * #text} beside the files, and give its {@link #digest} as the fingerprint. The store keeps that,
 * so whoever changes a file cannot hide it by changing the manifest.
 *
 * @param files by their names below the version's folder, with {@code /} between the parts
 */
public record FileManifest(SortedMap<String, Entry> files) {
  private static final String HEADER = "penstock manifest 1";
  private static final String DIGEST_PREFIX = "manifest:";
  private static final Pattern LINE = Pattern.compile("(\\S+) (\\d{1,18}) (.+)", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("%([0-9a-f]{4})");

  /**
   * What is known of one file's content.
   *
   * @param digest one word that starts with its algorithm, such as {@code sha256:9f86...}
   */
  public record Entry(long size, String digest) {
    private static final String NO_DIGEST = "-";

    public Entry {
      if (digest.isEmpty() || digest.chars().anyMatch(c -> c <= ' ')) {
        throw new IllegalArgumentException("A digest must be one word: " + digest);
      }
    }

    /** For a file of which only the size is known. */
    public static Entry ofSize(long size) {
      return new Entry(size, NO_DIGEST);
    }

    /**
     * Reads the stream to its end, and gives its size and SHA-256. It does not close the stream.
     */
    public static Entry read(InputStream content) throws IOException {
      MessageDigest digest = UniqueIds.sha256();
      byte[] buffer = new byte[64 * 1024];
      long size = 0;
      for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
        // Most streams ignore interrupts, and a large file must not hold up a cancellation.
        if (Thread.currentThread().isInterrupted()) {
          throw new ClosedByInterruptException();
        }
        digest.update(buffer, 0, count);
        size += count;
      }
      return new Entry(size, "sha256:" + HexFormat.of().formatHex(digest.digest()));
    }

    public boolean hasDigest() {
      return !digest.equals(NO_DIGEST);
    }
  }

  public FileManifest {
    files = Collections.unmodifiableSortedMap(new TreeMap<>(files));
  }

  /** A manifest without digests, which is all that is known of a version of format 1. */
  public static FileManifest ofSizes(Map<String, Long> sizes) {
    SortedMap<String, Entry> files = new TreeMap<>();
    sizes.forEach((name, size) -> files.put(name, Entry.ofSize(size)));
    return new FileManifest(files);
  }

  /** Whether a fingerprint is the {@link #digest} of a manifest. One of format 1 is not. */
  public static boolean isDigest(String fingerprint) {
    return fingerprint.startsWith(DIGEST_PREFIX);
  }

  /**
   * Reads what {@link #text} wrote.
   *
   * @throws IOException if it is anything else
   */
  public static FileManifest parse(String text) throws IOException {
    SortedMap<String, Entry> files = new TreeMap<>();
    for (String line : text.lines().skip(1).toList()) {
      Matcher fields = LINE.matcher(line);
      if (fields.matches() && fields.group(1).chars().allMatch(c -> c > ' ')) {
        files.put(
            unescape(fields.group(3)), new Entry(Long.parseLong(fields.group(2)), fields.group(1)));
      }
    }
    FileManifest manifest = new FileManifest(files);
    if (!manifest.text().equals(text)) {
      throw new IOException("its manifest is damaged");
    }
    return manifest;
  }

  /** A header, and then a line for each file with its digest, size and name. Store it as UTF-8. */
  public String text() {
    StringBuilder text = new StringBuilder(HEADER).append('\n');
    files.forEach(
        (name, file) ->
            text.append(file.digest() + " " + file.size() + " " + escape(name)).append('\n'));
    return text.toString();
  }

  /** The fingerprint that the store keeps: a prefix, and the SHA-256 of {@link #text}. */
  public String digest() {
    return DIGEST_PREFIX + UniqueIds.digest(text());
  }

  public SortedMap<String, Long> sizes() {
    SortedMap<String, Long> sizes = new TreeMap<>();
    files.forEach((name, file) -> sizes.put(name, file.size()));
    return Collections.unmodifiableSortedMap(sizes);
  }

  /**
   * A clause for each file that has changed, is missing or was added, in the order of their names.
   * Where either side has no digest of a file, only its sizes are compared.
   *
   * @param found what is there now
   */
  public List<String> differences(FileManifest found) {
    SortedSet<String> names = new TreeSet<>(files.keySet());
    names.addAll(found.files.keySet());
    List<String> clauses = new ArrayList<>();
    for (String name : names) {
      Entry then = files.get(name);
      Entry now = found.files.get(name);
      if (then == null) {
        clauses.add(SafeText.line(name) + " was added");
      } else if (now == null) {
        clauses.add(SafeText.line(name) + " is missing");
      } else if (then.size() != now.size()
          || (then.hasDigest() && now.hasDigest() && !then.digest().equals(now.digest()))) {
        clauses.add(SafeText.line(name) + " has changed");
      }
    }
    return clauses;
  }

  // A line break would end the line, and half of a surrogate pair has no form in UTF-8.
  private static String escape(String name) {
    StringBuilder escaped = new StringBuilder();
    name.codePoints()
        .forEach(
            c -> {
              if (c == '%'
                  || Character.isISOControl(c)
                  || Character.getType(c) == Character.SURROGATE) {
                escaped.append('%').append(HexFormat.of().toHexDigits((char) c));
              } else {
                escaped.appendCodePoint(c);
              }
            });
    return escaped.toString();
  }

  private static String unescape(String name) {
    return ESCAPE
        .matcher(name)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(code.group(1)))));
  }
}
