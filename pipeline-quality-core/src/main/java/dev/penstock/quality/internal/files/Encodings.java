package dev.penstock.quality.internal.files;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Tells a text file's compression and encoding from its first bytes. */
final class Encodings {
  private static final int BUFFER = 1 << 16;
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "1f8b.*", "gzipped twice",
          "28b52ffd.*", "compressed with Zstandard",
          "425a683.31", "compressed with bzip2",
          "504b0304.*", "a ZIP archive or a workbook",
          "d0cf11e0.*", "a workbook",
          "5041523115.*", "Parquet");

  private Encodings() {}

  /** The text, without a byte order mark. Reading it fails on bytes that the encoding forbids. */
  static Reader decode(InputStream in) throws IOException {
    InputStream bytes = new BufferedInputStream(in, BUFFER);
    if (start(bytes).startsWith("1f8b")) {
      bytes = new BufferedInputStream(new GZIPInputStream(bytes, BUFFER), BUFFER);
    }
    String hex = start(bytes);
    for (Map.Entry<String, String> signature : SIGNATURES.entrySet()) {
      if (hex.matches(signature.getKey())) {
        throw new IOException("it is " + signature.getValue() + ", not plain or gzipped text");
      }
    }
    PushbackReader text = new PushbackReader(new StrictReader(bytes, charset(hex)));
    int first = text.read();
    if (first >= 0 && first != '\uFEFF') {
      text.unread(first);
    }
    return text;
  }

  private static String start(InputStream bytes) throws IOException {
    bytes.mark(5);
    String hex = HexFormat.of().formatHex(bytes.readNBytes(5));
    bytes.reset();
    return hex;
  }

  // Without a mark, a Latin first letter gives UTF-16 away by its zero byte.
  private static Charset charset(String hex) {
    if (hex.matches("(fffe0000|0000feff).*")) {
      return Charset.forName("UTF-32");
    }
    if (hex.matches("(fffe|..00).*")) {
      return StandardCharsets.UTF_16LE;
    }
    return hex.matches("(feff|00).*") ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_8;
  }
}
