package dev.penstock.runtime.internal.model.cost;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The rules for the names and amounts of reported figures, prices and budgets. */
public final class UsageFigures {
  /** The most figures that one attempt may report. */
  private static final int MAX_FIGURES = 20;

  /** The rule for an amount, worded to follow the amount. */
  public static final String AMOUNT_RULE = "is not a number from 0 to 10^15, such as 12 or 0.25";

  /** The rule for a name, worded to follow the name. */
  public static final String NAME_RULE =
      "must be 1 to 64 lower-case letters, digits or underscores, starting with a letter";

  static final int SCALE = 15;

  private static final long LARGEST = 1_000_000_000_000_000L;
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,63}");
  private static final Pattern NUMBER =
      Pattern.compile("(\\d{1,30}\\.?\\d{0,30}|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");

  private UsageFigures() {}

  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** Reads an amount, or throws an {@link IllegalArgumentException} with {@link #AMOUNT_RULE}. */
  public static BigDecimal parse(String text) {
    if (!NUMBER.matcher(text).matches() || !isAmount(new BigDecimal(text))) {
      throw new IllegalArgumentException(AMOUNT_RULE);
    }
    return plain(new BigDecimal(text));
  }

  /**
   * Adds an amount to one of an attempt's figures.
   *
   * @throws IllegalArgumentException with a clause that names the broken rule, and changes nothing
   */
  public static void add(Map<String, BigDecimal> figures, String name, BigDecimal amount) {
    if (!isName(name)) {
      throw new IllegalArgumentException("its name " + NAME_RULE);
    }
    if (!figures.containsKey(name) && figures.size() >= MAX_FIGURES) {
      throw new IllegalArgumentException("an attempt reports at most " + MAX_FIGURES + " figures");
    }
    BigDecimal sum = figures.getOrDefault(name, BigDecimal.ZERO).add(amount);
    if (amount.signum() < 0 || !isAmount(sum)) {
      throw new IllegalArgumentException("its amount " + AMOUNT_RULE);
    }
    figures.put(name, plain(sum));
  }

  /** The bound on the scale keeps a number such as 1E-999999999 from being written out. */
  public static boolean isAmount(BigDecimal amount) {
    return Math.abs(amount.scale()) <= 400
        && amount.signum() >= 0
        && amount.compareTo(BigDecimal.valueOf(LARGEST)) <= 0;
  }

  /** Whether a report from a worker is within the limits, so that sums of many cannot overflow. */
  public static boolean isPlausible(MeasuredUsage usage) {
    return LongStream.of(usage.cpuMillis(), usage.bytes(), usage.rows())
            .allMatch(count -> count == bounded(count))
        && usage.figures().size() <= MAX_FIGURES
        && usage.figures().keySet().stream().allMatch(UsageFigures::isName)
        && usage.figures().values().stream().allMatch(UsageFigures::isAmount);
  }

  /** Keeps a count within what {@link #isPlausible} allows. */
  public static long bounded(long count) {
    return Math.max(0, Math.min(LARGEST, count));
  }

  /** Rounds an amount to the digits that are kept, with no trailing zeros and no exponent. */
  public static BigDecimal plain(BigDecimal amount) {
    return new BigDecimal(
        amount.setScale(SCALE, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString());
  }
}
