package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Turns a job's bytes into text that neither a terminal nor a browser obeys. */
final class LogText {
  /** Colours and cursor movements, and commands such as the one that sets a window's title. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\e\\[[0-?]{0,64}[ -/]{0,8}[@-~]|\\e\\][^\\a\\e\\n]{0,2048}(?:\\a|\\e\\\\)|\\e[()][0-~]");

  private LogText() {}

  /** A progress bar redraws itself after a carriage return, so that starts a line too. */
  static String of(byte[] bytes, int from, int to) {
    String plain = withoutEscapes(new String(bytes, from, to - from, UTF_8));
    char[] text = plain.replace("\r\n", "\n").replace('\r', '\n').toCharArray();
    for (int i = 0; i < text.length; i++) {
      if (isObeyed(text[i])) {
        text[i] = '\uFFFD';
      }
    }
    return new String(text);
  }

  static String withoutEscapes(String text) {
    return text.indexOf(0x1b) < 0 ? text : ESCAPE.matcher(text).replaceAll("");
  }

  /** Where to cut bytes that go on: after their last line, or else before their last character. */
  static int wholePart(byte[] bytes) {
    int line = afterLastLine(bytes, 0, bytes.length);
    if (line > 0) {
      return line;
    }
    for (int i = bytes.length - 1; i > 0 && i >= bytes.length - 3 && bytes[i] < 0; i--) {
      if ((bytes[i] & 0xc0) == 0xc0) {
        return i;
      }
    }
    return bytes.length;
  }

  /** The index after the last line feed in a range, or {@code from} if it has none. */
  static int afterLastLine(byte[] bytes, int from, int to) {
    int end = to;
    while (end > from && bytes[end - 1] != '\n') {
      end--;
    }
    return end;
  }

  /** The index after the first line feed before {@code to}, or 0 if there is none. */
  static int afterFirstLine(byte[] bytes, int to) {
    for (int i = 0; i < to; i++) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return 0;
  }

  private static boolean isObeyed(char unit) {
    return (Character.isISOControl(unit) && unit != '\n' && unit != '\t')
        || (unit >= 0x202a && unit <= 0x202e)
        || (unit >= 0x2066 && unit <= 0x2069);
  }
}
