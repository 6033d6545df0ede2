package dev.penstock.quality.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.NestedValues;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a source has read and the rules have yet to see. Holding them column by column lets
 * each rule run as one tight loop.
 */
public final class RowBatch {
  private static final int MAX_ROWS = 1024;
  private static final int MAX_CELLS = 1 << 17;
  private static final int MAX_CHARACTERS = 1 << 22;

  /** Looks at rows, which are valid only during the call. */
  public interface BatchListener {
    void rows(RowBatch batch) throws UnreadableDataException, InterruptedException;

    /** A part, such as a file, has ended. The columns in {@code gaps} were given as null. */
    default void partEnded(Map<String, ColumnGap> gaps) {}
  }

  private final Map<DataColumn, CellVector> all = new LinkedHashMap<>();
  private final List<CellVector> top = new ArrayList<>();
  private final NestedValues containers = new NestedValues();
  private final NavigableMap<Long, String> parts = new TreeMap<>(Map.of(0L, ""));
  private final BitSet blanks = new BitSet();
  private final BatchListener listener;
  private final int capacity;
  private final long[] ordinals = new long[MAX_ROWS];
  private Map<String, Optional<String>> givenByPath = Map.of();
  private long next;
  private long characters;
  private int size;
  private boolean ordered = true;

  public RowBatch(Collection<DataColumn> columns, BatchListener listener) {
    this.listener = listener;
    columns.forEach(this::register);
    capacity = Math.max(1, Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, all.size())));
  }

  /** The top-level columns, to each of which a source adds one value for each row. */
  public List<CellVector> top() {
    return top;
  }

  public List<String> names() {
    return top.stream().map(cells -> cells.column().name()).toList();
  }

  public CellVector cells(DataColumn column) {
    return requireNonNull(all.get(column));
  }

  public NestedValues containers() {
    return containers;
  }

  /** Starts a part, whose name is empty if the data has no other. */
  public void beginPart(String name) {
    beginPart(name, Map.of());
  }

  /** Starts a file, whose folders give values for these folded names. */
  public void beginPart(String name, Map<String, Optional<String>> givenByPath) {
    parts.put(next, name);
    this.givenByPath = givenByPath;
  }

  /** For each of {@link #top}, the value of a row that lacks the column. */
  public List<@Nullable String> fallbacks() {
    List<@Nullable String> values = new ArrayList<>();
    for (String name : names()) {
      values.add(givenByPath.getOrDefault(HeaderIndex.fold(name), Optional.empty()).orElse(null));
    }
    return values;
  }

  /** Notes the current row's length, and whether it may be a blank line and no row. */
  public void describeRow(long length, boolean blank) {
    characters += length;
    blanks.set(size, blank);
  }

  public void endRow() throws UnreadableDataException, InterruptedException {
    ordinals[size] = next++;
    if (++size == capacity || characters > MAX_CHARACTERS) {
      flush();
    }
  }

  public void endPart(Map<String, ColumnGap> gaps)
      throws UnreadableDataException, InterruptedException {
    flush();
    Map<String, ColumnGap> left = new HashMap<>(gaps);
    left.entrySet()
        .removeIf(
            gap ->
                gap.getValue().kind() == ColumnGap.Kind.ABSENT
                    && givenByPath.containsKey(HeaderIndex.fold(gap.getKey())));
    for (CellVector cells : all.values()) {
      String root = cells.column().root().name();
      cells.children().gap(cells.column().path()).ifPresent(gap -> left.putIfAbsent(root, gap));
    }
    listener.partEnded(left);
  }

  void expectJavaNames() {
    all.values().forEach(CellVector::allowJavaNames);
  }

  public void flush() throws UnreadableDataException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (size > 0) {
      listener.rows(this);

      clear();
    }
  }

  /** Drops the rows that no rule has seen yet. */
  public void clear() {
    all.values().forEach(CellVector::clear);
    blanks.clear();
    size = 0;
    characters = 0;
  }

  public int size() {
    return size;
  }

  /** The rows that may be either rows of nulls or blank lines, as the format cannot tell. */
  public BitSet blanks() {
    return blanks;
  }

  /** The number of rows, in all parts, that came before a row of this batch. */
  public long ordinal(int row) {
    return ordinals[row];
  }

  public long rowsSoFar() {
    return next;
  }

  /** Counts a row that no rule needs to see. */
  void skipRow() {
    next++;
  }

  /** Notes that the rows come in no order, so that results give no row numbers. */
  public void markUnordered() {
    ordered = false;
  }

  public boolean isOrdered() {
    return ordered;
  }

  public RowNumber rowNumber(long ordinal) {
    Map.Entry<Long, String> part = requireNonNull(parts.floorEntry(ordinal));
    return new RowNumber(part.getValue(), ordinal - part.getKey() + 1);
  }

  private CellVector register(DataColumn column) {
    CellVector cells = all.get(column);
    if (cells == null) {
      cells = new CellVector(column, containers);
      all.put(column, cells);
      if (column.parent().isPresent()) {
        register(column.parent().get()).children().add(cells);
      } else {
        top.add(cells);
      }
    }
    return cells;
  }
}
