package dev.penstock.runtime.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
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
    int mark = bytes.length < 2 ? 0 : ((bytes[0] & 0xff) << 8) | (bytes[1] & 0xff);
    Charset charset = mark == 0xfeff || mark == 0xfffe ? StandardCharsets.UTF_16 : UTF_8;
    ByteBuffer source = ByteBuffer.wrap(bytes);
    String text;
    try {
      text = charset.newDecoder().decode(source).toString();
    } catch (CharacterCodingException e) {
      long line = (new String(bytes, 0, source.position(), charset) + ".").lines().count();
      throw new IOException("line " + line + " is not UTF-8 text; save the file as UTF-8", e);
    }
    if (text.indexOf('\0') >= 0) {
      throw new IOException("it has NUL bytes, as UTF-16 and binary files do; save it as UTF-8");
    }
    return (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
  }
}
