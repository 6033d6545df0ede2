package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.pattern.JavaRegex;
import dev.penstock.quality.internal.pattern.PatternParser;
import dev.penstock.quality.internal.pattern.RegexTerm;
import dev.penstock.quality.internal.rows.CellFilter;
import dev.penstock.quality.internal.rows.CellVector;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the values that do not match a pattern. Matching has a budget of characters read, which a
 * runaway pattern soon spends. A time limit would give different results on different machines.
 */
public final class PatternScan implements ColumnScan {
  private static final long RESERVE = 50_000_000;
  private static final long PER_VALUE = 10_000;
  private static final long PER_CHARACTER = 1_000;
  private static final int HARMLESS_GROUPS = 8;

  /** The pattern spent its budget, or the stack, on one value. */
  public static final class RunawayException extends RuntimeException {
    private final int row;

    RunawayException(int row) {
      super(null, null, false, false);
      this.row = row;
    }

    int row() {
      return row;
    }
  }

  private final MeteredText input = new MeteredText();
  private final Matcher matcher;
  private final boolean anchored;
  private boolean ranAway;

  PatternScan(String pattern) {
    RegexTerm whole = PatternParser.parse(pattern);
    matcher = metered(JavaRegex.of(whole)).matcher("").useTransparentBounds(true);
    anchored =
        whole instanceof RegexTerm.SequenceTerm
            && whole.children().indexOf(RegexTerm.AnchorTerm.START) == 0;
  }

  /**
   * Makes each pass through a group cost something. At the end of a value, groups can backtrack for
   * ever without reading a character. An empty look-ahead changes no match, but under transparent
   * bounds it asks the input for its length.
   */
  private static Pattern metered(Pattern pattern) {
    String text = pattern.pattern();
    boolean harmless =
        text.chars().filter(it -> it == ')').count() <= HARMLESS_GROUPS && !text.contains("){");
    return harmless ? pattern : Pattern.compile(text.replace(")", "(?=))"));
  }

  /** Explains a runaway pattern, as a clause for the rule's result. */
  public static String cause(String where) {
    return "the pattern runs away"
        + where
        + "; start it with ^, take out repeats inside repeats, and repeat a class rather than a group, as in [ab]* for (a|b)*";
  }

  @Override
  public void mark(CellVector cells, BitSet marks) throws InterruptedException {
    for (int i = 0; i < cells.size(); i++) {
      if (cells.isNull(i)) {
        continue;
      }

      try {
        if (!matches(cells.text(i))) {
          marks.set(i);
        }
      } catch (RunawayException | StackOverflowError e) {
        throw new RunawayException(cells.row(i));
      }
      if (input.budget < RESERVE && Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  /**
   * For a {@link CellFilter}. Once the pattern has run away, every value is left to the full scan.
   */
  boolean surelyMatches(String text) {
    try {
      return !ranAway && matches(text);
    } catch (RunawayException | StackOverflowError e) {
      ranAway = true;
      return false;
    }
  }

  private boolean matches(String text) {
    input.next(text);
    return anchored ? matcher.reset(input).lookingAt() : matcher.reset(input).find();
  }

  private static final class MeteredText implements CharSequence {
    private String text = "";
    private long budget = RESERVE;

    void next(String value) {
      text = value;
      budget = Math.min(budget, RESERVE) + PER_VALUE + PER_CHARACTER * value.length();
    }

    @Override
    public char charAt(int index) {
      spend();
      return text.charAt(index);
    }

    @Override
    public int length() {
      spend();
      return text.length();
    }

    private void spend() {
      if (--budget < 0) {
        throw new RunawayException(0);
      }
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
