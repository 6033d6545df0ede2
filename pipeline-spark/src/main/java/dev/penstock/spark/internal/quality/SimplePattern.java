package dev.penstock.spark.internal.quality;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pattern that is one row of characters and classes, each maybe repeated. It finds a match in
 * ASCII text in one pass, with no backtracking: bit n of a state says that n places are filled.
 */
final class SimplePattern implements Serializable {
  private static final int ASCII = 128;
  private static final String ESCAPED = "\\\\[dwsDWS\\p{Punct}]";
  private static final Pattern WHOLE =
      Pattern.compile("(?<start>\\^?)(?<body>.*?)(?<end>(?<!\\\\)(?:\\$|\\\\z))?");
  private static final Pattern ATOM =
      Pattern.compile(
          "\\G(?<atom>[\\w .@:/,;=!#%'\"<>~&-]|"
              + ESCAPED
              + "|\\[\\^?+(?:[^\\[\\]\\\\]|"
              + ESCAPED
              + "){1,200}])"
              + "(?:(?:(?<sign>[*+?])|\\{(?<min>\\d\\d?)(?:,(?<max>\\d?\\d?))?})\\??)?");

  /** For each character, the places that take it. */
  private final long[] takers = new long[ASCII];

  private final boolean fromStart;
  private final boolean toEnd;
  private long optional;
  private long repeating;
  private int places;

  private SimplePattern(boolean fromStart, boolean toEnd) {
    this.fromStart = fromStart;
    this.toEnd = toEnd;
  }

  /** Empty for a valid pattern of any other form. */
  static Optional<SimplePattern> of(String pattern) {
    Matcher whole = WHOLE.matcher(pattern);
    if (!whole.matches()) {
      return Optional.empty();
    }
    SimplePattern simple =
        new SimplePattern(!whole.group("start").isEmpty(), whole.group("end") != null);
    String body = whole.group("body");
    int end = 0;
    for (Matcher atom = ATOM.matcher(body); atom.find() && simple.add(atom); ) {
      end = atom.end();
    }
    return end == body.length() ? Optional.of(simple) : Optional.empty();
  }

  /** True only if Java would find the pattern in this UTF-8 text. False decides nothing. */
  boolean surelyMatches(byte[] text) {
    long first = skipOptional(1);
    long again = fromStart ? 0 : first;
    long last = 1L << places;
    long enough = toEnd ? 0 : last;
    long state = first;
    for (int i = 0; i < text.length && (state & enough) == 0; i++) {
      if (text[i] < 0) {
        return false;
      }
      state = skipOptional(((state << 1) | (state & repeating)) & takers[text[i]]) | again;
    }
    return (state & last) != 0;
  }

  /** The carry of an addition runs along a stretch of optional places. */
  private long skipOptional(long state) {
    long entered = (state << 1) & optional;
    return state | entered | (((optional + entered) ^ optional) & optional);
  }

  /** False if there are too few places left. */
  private boolean add(Matcher atom) {
    String sign = Objects.requireNonNullElse(atom.group("sign"), "");
    String upTo = atom.group("max");
    int min =
        atom.group("min") != null
            ? Integer.parseInt(atom.group("min"))
            : sign.matches("[*?]") ? 0 : 1;
    boolean endless = sign.matches("[*+]") || "".equals(upTo);
    int max =
        endless || sign.equals("?")
            ? Math.max(1, min)
            : upTo == null ? min : Integer.parseInt(upTo);
    if (places + max >= Long.SIZE - 1) {
      return false;
    }
    // Java itself says which characters the atom stands for.
    Pattern one = Pattern.compile(atom.group("atom"));
    for (int i = 0; i < max; i++) {
      long place = 1L << ++places;
      optional |= i < min ? 0 : place;
      repeating |= endless && i == max - 1 ? place : 0;
      for (int character = 0; character < ASCII; character++) {
        takers[character] |= one.matcher(Character.toString(character)).matches() ? place : 0;
      }
    }
    return true;
  }
}
