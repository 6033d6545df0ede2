package dev.penstock.quality.internal.csv;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;

/** Tells a file's encoding from its first bytes. */
final class Encodings {
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "1f8b.*", "gzip",
          "28b52ffd.*", "Zstandard",
          "504b0304.*", "a ZIP archive or a workbook",
          "d0cf11e0.*", "a workbook",
          "5041523115.*", "Parquet");

  private Encodings() {}

  /** The text, with any byte order mark. Reading it fails on bytes that the encoding forbids. */
  static Reader decode(InputStream in) throws IOException {
    PushbackInputStream bytes = new PushbackInputStream(in, 5);
    byte[] first = bytes.readNBytes(5);
    bytes.unread(first);
    String hex = HexFormat.of().formatHex(first);
    for (Map.Entry<String, String> signature : SIGNATURES.entrySet()) {
      if (hex.matches(signature.getKey())) {
        throw new IOException("it is " + signature.getValue() + ", not plain CSV");
      }
    }
    return new InputStreamReader(bytes, charset(hex).newDecoder());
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
