package dev.penstock.quality.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.JsonValues;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.NestedValues;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column's values in a {@link RowBatch}, each parsed once however many rules look at it. Most
 * values that have an order are held as a double whose shortest decimal is exactly the value, and
 * all others as a {@link BigDecimal}, so equal values are always held alike.
 */
public final class CellVector {
  public static final byte NULL = 0;

  /** The value's parent is itself null or malformed, so no rule applies. */
  public static final byte ABSENT = 1;

  /** A value that {@link #number} holds exactly, or NaN or an infinity. */
  public static final byte DOUBLE = 2;

  public static final byte DECIMAL = 3;
  public static final byte TEXT = 4;
  public static final byte CONTAINER = 5;
  public static final byte MALFORMED = 6;
  public static final byte OVERSIZED = 7;

  private static final long EXACT_LONGS = 1L << 53;

  private final DataColumn column;
  private final LogicalType type;
  private final boolean textual;
  private final boolean numeric;
  private final boolean nested;
  private final boolean takesInstants;
  private final ValueReader reader;
  private final NestedValues containers;
  private final NestedColumns children = new NestedColumns();
  private final BitSet doubtful = new BitSet();
  private byte[] states = new byte[0];
  private double[] numbers = new double[0];
  private int[] rows = new int[0];
  private @Nullable Object[] raw = new Object[0];
  private @Nullable Object[] parsed = new Object[0];
  private int size;
  private int seen;
  private boolean lenient;
  private boolean padded;

  CellVector(DataColumn column, NestedValues containers) {
    this.column = column;
    this.containers = containers;
    type = column.type();
    textual = type.isTextual();
    numeric = type.isNumeric();
    nested = column.parent().isPresent();
    takesInstants = column.spelling().allows(true);
    reader = new ValueReader(type, column.spelling());
  }

  public DataColumn column() {
    return column;
  }

  public int size() {
    return size;
  }

  public byte state(int index) {
    return states[index];
  }

  /** Whether any value is in that state. */
  public boolean has(byte state) {
    return (seen & (1 << state)) != 0;
  }

  public boolean isNull(int index) {
    return states[index] <= ABSENT;
  }

  /** The batch's row that a value belongs to. */
  public int row(int index) {
    return nested ? rows[index] : index;
  }

  public double number(int index) {
    return numbers[index];
  }

  public boolean isFinite(int index) {
    return states[index] == DECIMAL || (states[index] == DOUBLE && Double.isFinite(numbers[index]));
  }

  /** The value at an index where it {@link #isFinite}. */
  public BigDecimal decimal(int index) {
    return states[index] == DOUBLE
        ? ExactNumbers.decimal(numbers[index])
        : (BigDecimal) requireNonNull(parsed[index]);
  }

  /** A {@link #CONTAINER}, as a map or a list. */
  public Object container(int index) {
    return requireNonNull(parsed[index]);
  }

  /** A value that is not null, as its source gave it. */
  public Object raw(int index) {
    Object cell = raw[index];
    return cell == null ? Double.valueOf(numbers[index]) : cell;
  }

  /** The spelling of a value that is not null. */
  public String text(int index) {
    Object cell = raw(index);
    if (cell instanceof String text && states[index] != CONTAINER) {
      return text;
    }
    return states[index] == CONTAINER || !containers.isScalar(cell)
        ? containers.json(states[index] == CONTAINER ? parsed[index] : cell)
        : ScalarValues.spell(cell);
  }

  /** The values that are empty strings, but may be how their writer spells null. */
  public BitSet doubtful() {
    return doubtful;
  }

  public void add(long number) {
    if (numeric && number < EXACT_LONGS && number > -EXACT_LONGS) {
      put(next(), (double) number);
    } else {
      add(Long.valueOf(number));
    }
  }

  public void add(double number) {
    if (numeric) {
      put(next(), number);
    } else {
      add(Double.valueOf(number));
    }
  }

  public void add(@Nullable Object cell) {
    int index = next();
    if (textual && cell instanceof String) {
      raw[index] = cell;
      mark(index, TEXT);
    } else {
      set(index, cell, index);
    }
  }

  void addNested(@Nullable Object cell, int row) {
    int index = next();
    rows[index] = row;
    set(index, cell, row);
  }

  void addAbsent(int row) {
    int index = next();
    rows[index] = row;
    mark(index, ABSENT);
    children.skip(row);
  }

  /** Whether the key {@code orderId} supplies the nested column {@code order_id}. */
  public boolean isLenient() {
    return lenient;
  }

  void allowJavaNames() {
    lenient = true;
  }

  /**
   * Whether the values come from an SQL {@code char(n)}, to which spaces at the end mean nothing.
   */
  public boolean isPadded() {
    return padded;
  }

  public void setPadded(boolean padded) {
    this.padded = padded;
  }

  NestedColumns children() {
    return children;
  }

  void clear() {
    // A new array is faster, since storing into an old one costs the garbage collector more.
    raw = new Object[raw.length];
    if (has(DECIMAL) || has(CONTAINER)) {
      Arrays.fill(parsed, 0, size, null);
    }
    doubtful.clear();
    size = 0;
    seen = 0;
  }

  private void set(int index, @Nullable Object wrapped, int row) {
    if (wrapped != null && setUsual(index, wrapped)) {
      raw[index] = wrapped;
      return;
    }
    Object cell = ScalarValues.unwrap(wrapped);
    raw[index] = cell;
    if (cell == null) {
      mark(index, NULL);
      children.skip(row);
    } else if (type.isContainer() || !containers.isScalar(cell)) {
      setContainer(index, cell, row);
    } else if (textual) {
      mark(index, TEXT);
    } else {
      put(index, reader.read(cell));
    }
  }

  /** Takes the commonest kinds of value without allocating. */
  private boolean setUsual(int index, Object cell) {
    if (textual && (cell instanceof String || cell instanceof Enum)) {
      mark(index, TEXT);
      return true;
    }
    double number = takesInstants ? ValueReader.fastDouble(type, cell) : Double.NaN;
    if (Double.isNaN(number)) {
      return false;
    }
    put(index, number);
    return true;
  }

  /** Flat formats and JSON columns hold objects and arrays as JSON text. */
  private void setContainer(int index, Object cell, int row) {
    Object contents =
        cell instanceof String text
            ? JsonValues.container(text)
            : containers.isScalar(cell) ? null : containers.open(cell);
    if (contents != null
        && (type == LogicalType.ANY
            || type == (contents instanceof Map ? LogicalType.OBJECT : LogicalType.ARRAY))) {
      parsed[index] = contents;
      mark(index, CONTAINER);
      children.fill(contents, row, lenient);
    } else {
      mark(index, MALFORMED);
      children.skip(row);
    }
  }

  private void put(int index, ParsedValue value) {
    if (value instanceof ParsedValue.ExactValue exact) {
      double number = ExactNumbers.asDouble(exact.number());
      if (Double.isNaN(number)) {
        parsed[index] = exact.number();
        mark(index, DECIMAL);
      } else {
        put(index, number);
      }
    } else if (value == ParsedValue.SpecialValue.MALFORMED
        || value == ParsedValue.SpecialValue.OVERSIZED) {
      mark(index, value == ParsedValue.SpecialValue.MALFORMED ? MALFORMED : OVERSIZED);
    } else {
      put(index, ExactNumbers.nonFinite(value));
    }
  }

  private void put(int index, double number) {
    // Adding zero turns -0.0 into 0.0.
    numbers[index] = number + 0.0;
    mark(index, DOUBLE);
  }

  private void mark(int index, byte state) {
    states[index] = state;
    seen |= 1 << state;
  }

  private int next() {
    if (size == states.length) {
      grow();
    }
    return size++;
  }

  private void grow() {
    int capacity = Math.max(16, 2 * size);
    states = Arrays.copyOf(states, capacity);
    numbers = Arrays.copyOf(numbers, capacity);
    rows = Arrays.copyOf(rows, capacity);
    raw = Arrays.copyOf(raw, capacity);
    parsed = Arrays.copyOf(parsed, capacity);
  }
}
