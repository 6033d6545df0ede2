package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SubstringFinder;
import java.util.BitSet;
import java.util.List;

/**
 * Masks the secrets in one stream of bytes, however it is split into writes. It holds back the
 * unfinished line, and any lines that may be the start of a secret. Text here has one character for
 * each byte, so that output in any encoding passes through. Only terminal escapes are dropped.
 */
final class OutputMasker {
  /** A longer line is passed on in parts, so that memory stays bounded. */
  private static final int MAX_LINE = 64 << 10;

  /** The longest credential that is still recognised where a line is cut. */
  private static final int MAX_CREDENTIAL = 8 << 10;

  private final List<String> secrets;
  private final SubstringFinder finder;
  private final int reach;
  private final StringBuilder held = new StringBuilder();

  /** The held bytes that belong to a secret which has partly been passed on. */
  private BitSet hidden = new BitSet();

  private boolean inMask;
  private boolean inLine;
  private boolean startIsCut;
  private int dropped;

  /** Takes the {@linkplain KnownSecrets#spellings spellings} of the secrets. */
  OutputMasker(List<String> secrets) {
    this.secrets = secrets;
    finder = new SubstringFinder(secrets, false);
    reach = secrets.stream().mapToInt(String::length).reduce(MAX_CREDENTIAL, Math::max);
  }

  /** Takes bytes, and returns the text that is now safe to keep. */
  String write(byte[] bytes, int length) {
    String added = new String(bytes, 0, length, ISO_8859_1);
    held.append(added);
    boolean tooLong = held.length() > MAX_LINE + reach;
    if (!tooLong && lineStart(added, length) == 0) {
      return "";
    }
    String text = plainHeld();
    int lines = lineStart(text, unfinishedSecret(text));
    return text.length() - lines > MAX_LINE + reach
        ? release(text, text.length(), text.length() - reach)
        : release(text, lines, lines);
  }

  /** Ends the stream and its last line. The start of a secret that was cut short is masked. */
  String finish() {
    String text = plainHeld();
    int unfinished = unfinishedSecret(text);
    if (text.length() - unfinished >= SecretRedactor.MIN_SECRET_LENGTH) {
      hidden.set(unfinished, text.length());
    }
    return endLine(release(text, text.length(), text.length()));
  }

  /** How many bytes have been taken, and not yet passed on. */
  int heldBytes() {
    return held.length();
  }

  /** Returns what is safe to keep before a gap. The bytes that are still held belong to the gap. */
  String endBeforeGap() {
    String text = plainHeld();
    return endLine(release(text, text.length(), Math.max(0, text.length() - reach)));
  }

  /** Goes on after a gap. The rest of a line that the gap has cut is dropped. */
  void resumeAfterGap(boolean lineIsCut) {
    held.setLength(0);
    hidden.clear();
    startIsCut = lineIsCut;
  }

  /** Returns, once, how many bytes of the line that a gap had cut were dropped. */
  int takeDropped() {
    int bytes = dropped;
    dropped = 0;
    return bytes;
  }

  /** Escapes go first, since a colour in the middle of a secret would hide it from the search. */
  private String plainHeld() {
    String text = LogText.withoutEscapes(held.toString());
    if (text.length() < held.length()) {
      held.replace(0, held.length(), text);
    }
    return text;
  }

  /** Masks the text before {@code end}, looking for credentials as far as {@code searched}. */
  private String release(String text, int searched, int end) {
    if (end == 0) {
      return "";
    }
    finder.find(text, hidden::set);
    SecretRedactor.findCredentials(text.substring(0, searched), hidden::set);
    int from = 0;
    if (startIsCut) {
      while (from < Math.min(end, reach) && (from == 0 || !endsLine(text.charAt(from - 1)))) {
        from++;
      }
      startIsCut = false;
      dropped = from;
    }
    StringBuilder safe = new StringBuilder(end);
    while (from < end) {
      boolean secret = hidden.get(from);
      int next = secret ? hidden.nextClearBit(from) : hidden.nextSetBit(from);
      int to = next < 0 ? end : Math.min(next, end);
      if (!secret) {
        safe.append(text.substring(from, to));
      } else if (!inMask) {
        safe.append(SecretRedactor.MASK);
      }
      inMask = secret;
      from = to;
    }
    held.delete(0, end);
    hidden = hidden.get(end, text.length());
    if (!safe.isEmpty()) {
      inLine = safe.charAt(safe.length() - 1) != '\n';
    }
    return safe.toString();
  }

  private String endLine(String text) {
    String ended = inLine ? text + "\n" : text;
    inLine = false;
    inMask = false;
    return ended;
  }

  /** Where the longest ending of the text that begins a secret starts, or else the text's end. */
  private int unfinishedSecret(String text) {
    int start = text.length();
    for (String secret : secrets) {
      for (int at = Math.max(0, text.length() - secret.length() + 1); at < start; at++) {
        if (text.regionMatches(at, secret, 0, text.length() - at)) {
          start = at;
        }
      }
    }
    return start;
  }

  private static int lineStart(String text, int index) {
    int start = index;
    while (start > 0 && !endsLine(text.charAt(start - 1))) {
      start--;
    }
    return start;
  }

  private static boolean endsLine(char unit) {
    return unit == '\n' || unit == '\r';
  }
}
