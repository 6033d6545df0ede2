package dev.penstock.quality.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/** Decodes text, and names the line of the first bytes that are none. The JDK's reader cannot. */
final class StrictReader extends Reader {
  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 16).flip();
  private final CharBuffer chars = CharBuffer.allocate(1 << 16).flip();
  private long line = 1;
  private char previous;
  private boolean ended;

  StrictReader(InputStream in, Charset charset) {
    this.in = in;
    decoder = charset.newDecoder();
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (ended) {
        return -1;
      }
      fill();
    }
    int count = Math.min(length, chars.remaining());
    chars.get(into, offset, count);
    return count;
  }

  private void fill() throws IOException {
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
    boolean failed = decoder.decode(bytes, chars.clear(), ended).isError();
    char[] text = chars.flip().array();
    for (int i = 0; i < chars.limit(); i++) {
      if (text[i] == '\r' || (text[i] == '\n' && previous != '\r')) {
        line++;
      }
      previous = text[i];
    }
    if (failed) {
      throw new IOException("line " + line + " is not UTF-8 or UTF-16 text; save it as UTF-8");
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
