package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the cells of records, beans and maps to a sink that writes them one by one. It is not
 * thread-safe.
 */
public final class RowCells {
  private final RowColumns columns = new RowColumns();
  private final ObjectMapper mapper = RowMappers.builder().build();
  private final ObjectReader trees =
      mapper
          .readerFor(Object.class)
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  /** Every cell, under the name that it is written with. */
  public Map<?, ?> of(Object row) {
    return columns.all(row);
  }

  /** The cells of a row as it is stored, with the columns that its class declares. */
  public Object declared(Object row, Map<?, ?> stored) {
    return columns.declared(row, stored);
  }

  /** An enum's constant, a list, a map or an object as the maps, lists and scalars of its JSON. */
  public @Nullable Object plain(Object cell) {
    try {
      return tree(mapper.writeValueAsBytes(columns.isAvro(cell) ? columns.all(cell) : cell));
    } catch (JsonProcessingException e) {
      throw RowMappers.explain(e, cell.getClass());
    }
  }

  @Nullable Object tree(byte[] json) {
    try {
      return trees.readValue(json);
    } catch (IOException e) {
      throw new BadRecordException(
          "it has a key twice, is nested too deeply, or has a number that is too long");
    }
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
