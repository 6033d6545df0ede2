package dev.penstock.runtime.internal.json;

import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.SerializationFeature;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.internal.shaded.jackson.datatype.jdk8.Jdk8Module;
import dev.penstock.internal.shaded.jackson.datatype.jsr310.JavaTimeModule;

/**
 * Jackson's mapper, for trees and whatever else is no record of plain values. Loading it is a
 * quarter of the work of a JVM that does one run, so a run's own records do without.
 */
final class Databind {
  static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModules(new Jdk8Module(), new JavaTimeModule())
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  private Databind() {}
}
