package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectWriter;
import dev.penstock.internal.shaded.jackson.databind.PropertyNamingStrategies;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.runtime.PipelineException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a row as a JSON object, with its columns spelled as the contract spells them. */
final class JsonEncoder {
  private static final int MAX_SPELLINGS = 10_000;

  private final Set<String> names;
  private final Map<String, String> byLetters = new HashMap<>();
  private final Map<String, String> spellings = new HashMap<>();
  private final Map<Class<?>, ObjectWriter> writers = new HashMap<>();
  private final ObjectMapper mapper;

  JsonEncoder(List<String> names) {
    this.names = Set.copyOf(names);
    names.forEach(name -> byLetters.putIfAbsent(HeaderIndex.letters(name), name));
    byLetters.remove("");
    mapper =
        RowMappers.builder()
            .enable(MapperFeature.ALLOW_EXPLICIT_PROPERTY_RENAMING)
            .propertyNamingStrategy(new ContractNaming())
            .build();
  }

  byte[] write(Object row) {
    try {
      byte[] json =
          row instanceof Map<?, ?> map
              ? mapper.writeValueAsBytes(respelled(map))
              : writers.computeIfAbsent(row.getClass(), mapper::writerFor).writeValueAsBytes(row);
      if (json[0] != '{') {
        throw PipelineException.invalid(
            "Cannot write a %s as a row. Write a record, a bean or a Map."
                .formatted(row.getClass().getName()));
      }
      return json;
    } catch (JsonProcessingException e) {
      throw RowMappers.explain(e, row.getClass());
    }
  }

  private Map<String, @Nullable Object> respelled(Map<?, ?> row) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    row.forEach(
        (key, cell) -> {
          String name = String.valueOf(key);
          String wanted = spelling(name);
          cells.put(row.containsKey(wanted) || cells.containsKey(wanted) ? name : wanted, cell);
        });
    return cells;
  }

  private String spelling(String name) {
    if (names.contains(name)) {
      return name;
    }
    if (spellings.size() > MAX_SPELLINGS) {
      spellings.clear();
    }
    return spellings.computeIfAbsent(
        name, any -> byLetters.getOrDefault(HeaderIndex.letters(name), name));
  }

  private final class ContractNaming extends PropertyNamingStrategies.NamingBase {
    private static final long serialVersionUID = 1;

    @Override
    public String translate(String property) {
      return spelling(property);
    }
  }
}
