package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import java.util.Map;

/**
 * Gives the cells of records, beans and maps to a sink that writes them one by one. It is not
 * thread-safe.
 */
public final class RowCells {
  private final RowColumns columns = new RowColumns();
  private final ObjectMapper mapper = RowMappers.builder().build();

  /** Every cell, under the name that it is written with. */
  public Map<?, ?> of(Object row) {
    return columns.all(row);
  }

  /** A list, a map or an object as JSON, written as it would be in a topic. */
  public String json(Object cell) {
    try {
      return mapper.writeValueAsString(cell);
    } catch (JsonProcessingException e) {
      throw RowMappers.explain(e, cell.getClass());
    }
  }
}
