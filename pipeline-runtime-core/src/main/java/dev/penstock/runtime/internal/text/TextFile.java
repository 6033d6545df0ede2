package dev.penstock.runtime.internal.text;

import dev.penstock.internal.shaded.snakeyaml.reader.UnicodeReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small file that a person saved: UTF-8, or UTF-16 with a byte order mark. */
public final class TextFile {
  public static final int MAX_BYTES = 4 << 20;

  private TextFile() {}

  /**
   * The file's text, with no byte order mark and with lines ending in LF.
   *
   * @throws IOException with a message that {@link IoErrors} can put into words
   */
  public static String read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    }
  }

  /** As {@link #read(Path)}; the caller closes the stream. */
  public static String read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
    }
    StringWriter text = new StringWriter();
    try {
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text; save the file as UTF-8", e);
    }
    if (text.getBuffer().indexOf("\0") >= 0) {
      throw new IOException("it has NUL bytes, as UTF-16 and binary files do; save it as UTF-8");
    }
    return text.toString().replace("\r\n", "\n");
  }

  /**
   * The usual name of an encoding that a user has named.
   *
   * @throws IllegalArgumentException with a predicate for a message, if Java knows no such encoding
   */
  public static String encoding(String name) {
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "is not the name of an encoding, such as UTF-8, windows-1252 or Shift_JIS", e);
    }
  }
}
