package dev.penstock.kafka.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.ObjectWriter;
import dev.penstock.internal.shaded.jackson.databind.PropertyNamingStrategies;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.runtime.PipelineException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a row as a JSON object, with its columns spelled as the contract spells them. */
final class JsonEncoder implements ValueWriter {
  private final ContractNames names;
  private final RowColumns columns;
  private final RowCells cells = new RowCells();
  private final Map<Class<?>, ObjectWriter> writers = new HashMap<>();
  private final ObjectMapper mapper;

  /**
   * A contract holds text to a time's {@code format}, and not Java's times, which become text only
   * here.
   */
  private final boolean formatsTimes;

  /** The last row's cells, unless the row itself shows them. */
  private @Nullable Map<?, ?> written;

  JsonEncoder(ContractNames names, RowColumns columns) {
    this.names = names;
    this.columns = columns;
    formatsTimes = names.top().stream().anyMatch(it -> it.spelling().format().isPresent());
    mapper =
        RowMappers.builder()
            .enable(MapperFeature.ALLOW_EXPLICIT_PROPERTY_RENAMING)
            .propertyNamingStrategy(new ContractNaming())
            .build();
  }

  @Override
  public byte[] write(Object row) {
    written = null;
    boolean fixed = columns.isFixed(row.getClass());
    byte[] json = json(!fixed && columns.isAvro(row) ? columns.all(row) : row);
    if (json[0] != '{') {
      throw PipelineException.invalid(
          "Cannot write a %s as a row. Write a record, a bean or a Map."
              .formatted(row.getClass().getName()));
    }
    if (fixed && !formatsTimes) {
      return json;
    }
    Object tree = cells.tree(json);
    Map<?, ?> respelled = (Map<?, ?>) requireNonNull(names.respelled(Optional.empty(), tree));
    written = respelled;
    return respelled.equals(tree) ? json : json(respelled);
  }

  @Override
  public Object readBack(Object row, byte[] value) {
    return written == null ? row : columns.declared(row, written);
  }

  private byte[] json(Object row) {
    try {
      return writers.computeIfAbsent(row.getClass(), mapper::writerFor).writeValueAsBytes(row);
    } catch (JsonProcessingException e) {
      throw RowMappers.explain(e, row.getClass());
    }
  }

  private final class ContractNaming extends PropertyNamingStrategies.NamingBase {
    private static final long serialVersionUID = 1;

    @Override
    public String translate(String property) {
      return names.column(property).map(DataColumn::name).orElse(property);
    }
  }
}
