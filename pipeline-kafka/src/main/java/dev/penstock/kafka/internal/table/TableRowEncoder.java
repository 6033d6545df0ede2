package dev.penstock.kafka.internal.table;

import dev.penstock.boundary.internal.sink.jdbc.StepTransaction;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.ContractNames;
import dev.penstock.kafka.internal.codec.RowCells;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.value.NestedValues;
import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the rows of an output that is a PostgreSQL table, as JSON objects with its column names.
 */
final class TableRowEncoder implements OutputEncoder {
  /** A row that waits for its step's commit. */
  static final class TableRow implements EncodedRow {
    private static final int OBJECT_BYTES = 96;

    private final StepTransaction.RowChange change;
    private boolean first;

    TableRow(StepTransaction.RowKind kind, String json) {
      change = new StepTransaction.RowChange(kind, json);
    }

    StepTransaction.RowChange change() {
      return change;
    }

    /** Whether it is the first that its input record has produced. */
    boolean isFirst() {
      return first;
    }

    @Override
    public void beginsRecord() {
      first = true;
    }

    @Override
    public int bytes() {
      return OBJECT_BYTES + 2 * change.json().length();
    }
  }

  private static final int MAX_KINDS = 1_000;

  private final AssetLayout table;
  private final StepTransaction.TableShape shape;
  private final StepTransaction.RowKind deletion;
  private final RowCells cells = new RowCells();
  private final ContractNames contract;
  private final Map<String, StoredColumn> judged = new LinkedHashMap<>();

  /** The last row as the contract is to see it. */
  private Map<String, @Nullable Object> stored = Map.of();

  private final NestedValues nested = new NestedValues();
  private final Map<String, String> quotedNames = new HashMap<>();

  /** By the names of a row's cells, in their order. */
  private final Map<List<String>, List<String>> known = new HashMap<>();

  TableRowEncoder(AssetLayout table, StepTransaction.TableShape shape, ContractNames contract) {
    this.contract = contract;
    for (String name : shape.columns()) {
      contract
          .column(name)
          .ifPresent(
              column ->
                  judged.put(name, new StoredColumn(column, shape.types().getOrDefault(name, ""))));
    }
    this.table = table;
    this.shape = shape;
    deletion = new StepTransaction.RowKind(table.asset(), shape.required(), true);
    shape.columns().forEach(name -> quotedNames.put(name, JsonCodec.write(name)));
  }

  @Override
  public EncodedRow write(Object row) {
    if (!(row instanceof Map)
        && (nested.isScalar(row) || row instanceof Iterable || row.getClass().isArray())) {
      throw PipelineException.invalid(
          "Cannot write a %s as a row. Write a record, a bean or a Map."
              .formatted(row.getClass().getName()));
    }
    Map<?, ?> given = cells.of(row);
    List<String> names = new ArrayList<>(given.size());
    given.keySet().forEach(name -> names.add(String.valueOf(name)));
    if (known.size() > MAX_KINDS) {
      known.clear();
    }
    List<String> columns = known.computeIfAbsent(names, any -> columnsOf(names, row));
    Map<String, @Nullable Object> sent = new LinkedHashMap<>();
    stored = new LinkedHashMap<>();
    Iterator<?> values = given.values().iterator();
    columns.forEach(column -> put(column, plain(values.next()), sent));
    if (row instanceof Map) {
      judged.keySet().stream()
          .filter(column -> !sent.containsKey(column))
          .forEach(column -> leaveOut(column, sent));
    }
    List<String> all = sent.size() == columns.size() ? columns : List.copyOf(sent.keySet());
    return new TableRow(
        new StepTransaction.RowKind(table.asset(), all, false), json(all, sent.values()));
  }

  @Override
  public Object asStored(Object row, EncodedRow encoded) {
    return cells.declared(row, stored);
  }

  /**
   * The contract takes a key that a map leaves out for a null, so the column must not get its
   * default. A merge must not erase the value that the row has, either.
   */
  private void leaveOut(String column, Map<String, @Nullable Object> sent) {
    if (table.mode() != WriteMode.MERGE) {
      put(column, null, sent);
    } else if (shape.defaulted().contains(column)) {
      throw new BadRecordException(
          "it lacks "
              + column
              + ", whose default the contract has not judged; give it a value or a null");
    }
  }

  private void put(String name, @Nullable Object cell, Map<String, @Nullable Object> sent) {
    StoredColumn column = judged.get(name);
    StoredColumn.StoredCell value =
        column == null
            ? StoredColumn.StoredCell.of(cell)
            : column.store(contract.respelled(Optional.of(column.column()), cell));
    sent.put(name, value.sent());
    stored.put(name, value.judged());
  }

  private @Nullable Object plain(@Nullable Object given) {
    Object cell = given instanceof Optional<?> optional ? optional.orElse(null) : given;
    if (cell instanceof Enum<?>) {
      return cells.plain(cell);
    }
    cell = ScalarValues.unwrap(cell);
    return cell == null || nested.isScalar(cell) ? cell : cells.plain(cell);
  }

  @Override
  public EncodedRow delete(List<Object> key) {
    if (table.mode() != WriteMode.MERGE || key.size() != shape.required().size()) {
      throw PipelineException.invalid(
          "Cannot delete from %s: %s."
              .formatted(
                  table.asset(),
                  table.mode() == WriteMode.MERGE
                      ? "a deletion takes the values of "
                          + String.join(", ", shape.required())
                          + ". Pass just those, in that order"
                      : "it is only appended to. Give it 'mode: merge' and 'keys'"));
    }
    Map<String, @Nullable Object> sent = new LinkedHashMap<>();
    stored = new LinkedHashMap<>();
    IntStream.range(0, key.size())
        .forEach(i -> put(shape.required().get(i), plain(key.get(i)), sent));
    return new TableRow(deletion, json(shape.required(), sent.values()));
  }

  /**
   * A class that does not fit the table is the job's fault. A map's keys are data, and are not
   * quoted.
   */
  private List<String> columnsOf(List<String> names, Object row) {
    HeaderIndex index = new HeaderIndex("the row", names, shape.columns(), true);
    Map<Integer, String> matched = new TreeMap<>();
    for (int i = 0; i < shape.columns().size(); i++) {
      if (index.position(i) >= 0) {
        matched.put(index.position(i), shape.columns().get(i));
      }
    }
    Optional<String> fault =
        IntStream.range(0, names.size())
            .filter(i -> !matched.containsKey(i))
            .mapToObj(
                i ->
                    (row instanceof Map ? "it has a key that" : "its property " + names.get(i))
                        + " matches no column of "
                        + table.location()
                        + " that a job can write")
            .findFirst()
            .or(
                () ->
                    shape.required().stream()
                        .filter(column -> !matched.containsValue(column))
                        .findFirst()
                        .map(
                            column ->
                                "it lacks the column " + column + ", by which the merge goes"))
            .or(() -> Optional.of("it has no column").filter(any -> names.isEmpty()));
    if (fault.isPresent() && row instanceof Map) {
      throw new BadRecordException(fault.get());
    }
    if (fault.isPresent()) {
      throw PipelineException.invalid(
          "Cannot write a %s to %s: %s. Change the class or the table."
              .formatted(row.getClass().getName(), table.asset(), fault.get()));
    }
    return List.copyOf(matched.values());
  }

  private String json(List<String> columns, Collection<?> values) {
    StringBuilder json = new StringBuilder(128);
    Iterator<?> rest = values.iterator();
    for (String column : columns) {
      Object cell = ScalarValues.unwrap(rest.next());
      if (cell == null && shape.required().contains(column)) {
        throw new BadRecordException("its " + column + " is null, and the merge goes by that");
      }
      append(
          json.append(json.isEmpty() ? '{' : ',').append(quotedNames.get(column)).append(':'),
          cell);
    }
    return json.append('}').toString();
  }

  /** A scalar is given as the text that PostgreSQL reads as a value of the column's type. */
  private void append(StringBuilder json, @Nullable Object cell) {
    if (cell == null
        || cell instanceof Long
        || cell instanceof Integer
        || cell instanceof Boolean) {
      json.append(cell);
    } else if (cell instanceof Double || cell instanceof Float) {
      json.append(nested.json(cell));
    } else if (nested.isScalar(cell)) {
      json.append(
          JsonCodec.write((cell instanceof byte[] ? "\\x" : "") + ScalarValues.spell(cell)));
    } else {
      String text = cells.json(cell);
      if (!SafeText.isStorable(text)) {
        throw new BadRecordException("it holds text that is not valid Unicode");
      }
      json.append(text);
    }
  }
}
