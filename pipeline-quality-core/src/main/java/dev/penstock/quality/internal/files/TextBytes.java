package dev.penstock.quality.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.snakeyaml.reader.UnicodeReader;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Turns the bytes of a data file, which may be gzipped, into text. */
public final class TextBytes {
  private static final int BUFFER = 1 << 16;
  private static final String BYTE_ORDER_MARK = "(efbbbf|feff|fffe(?!0000)).*";
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "1f8b.*", "gzipped twice",
          "28b52ffd.*", "compressed with Zstandard",
          "425a683.31", "compressed with bzip2",
          "504b0304.*", "a ZIP archive or a workbook",
          "d0cf11e0.*", "a workbook",
          "5041523115.*", "Parquet");

  private TextBytes() {}

  /**
   * The text, in the encoding that its byte order mark names, or else in {@code encoding}, or else
   * in UTF-8. Reading fails on bytes that the encoding forbids. The caller closes the stream.
   */
  public static Reader decode(InputStream in, Optional<String> encoding) throws IOException {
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
    // UnicodeReader honours a mark but takes no encoding, so a marked file has to be sent to it.
    // FastCSV's decoding does both, but replaces bad bytes in silence.
    return encoding.isEmpty() || hex.matches(BYTE_ORDER_MARK)
        ? new UnicodeReader(bytes)
        : new InputStreamReader(bytes, Charset.forName(encoding.get()).newDecoder());
  }

  /** Why reading failed, as a clause that quotes nothing of the file. */
  public static String describe(IOException e, Optional<String> encoding) {
    if (e instanceof CharacterCodingException) {
      return "it is not %s text; name its encoding, such as %s, with encoding on the output or --encoding"
          .formatted(
              encoding.orElse(UTF_8.name()), encoding.isEmpty() ? "windows-1252" : "ISO-8859-1");
    }
    return e instanceof EOFException || e instanceof ZipException
        ? "its gzip data is damaged or cut off"
        : IoErrors.describe(e);
  }

  private static String start(InputStream bytes) throws IOException {
    bytes.mark(5);
    String hex = HexFormat.of().formatHex(bytes.readNBytes(5));
    bytes.reset();
    return hex;
  }
}
