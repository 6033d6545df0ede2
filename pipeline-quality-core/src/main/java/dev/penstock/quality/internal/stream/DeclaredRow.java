package dev.penstock.quality.internal.stream;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a row whose class or schema declares its columns. Unlike in a plain map, a column
 * that is not declared is missing, and not just null.
 */
public final class DeclaredRow extends AbstractMap<Object, @Nullable Object> {
  private final DeclaredColumns columns;
  private final Map<Object, @Nullable Object> cells;

  /**
   * The columns of one class or schema.
   *
   * @param source such as "the class Order"
   */
  public record DeclaredColumns(String source, List<String> names) {}

  public DeclaredRow(DeclaredColumns columns, Map<?, ?> cells) {
    this.columns = columns;
    this.cells = Collections.unmodifiableMap(cells);
  }

  DeclaredColumns columns() {
    return columns;
  }

  @Override
  public @Nullable Object get(Object key) {
    return cells.get(key);
  }

  @Override
  public boolean containsKey(Object key) {
    return cells.containsKey(key);
  }

  @Override
  public Set<Entry<Object, @Nullable Object>> entrySet() {
    return cells.entrySet();
  }
}
