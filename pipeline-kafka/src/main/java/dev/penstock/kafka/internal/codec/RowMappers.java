package dev.penstock.kafka.internal.codec;

import static java.util.stream.Collectors.joining;

import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.StreamReadConstraints;
import dev.penstock.internal.shaded.jackson.core.exc.InputCoercionException;
import dev.penstock.internal.shaded.jackson.databind.DeserializationFeature;
import dev.penstock.internal.shaded.jackson.databind.JsonMappingException;
import dev.penstock.internal.shaded.jackson.databind.MapperFeature;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.internal.shaded.jackson.databind.cfg.CoercionAction;
import dev.penstock.internal.shaded.jackson.databind.cfg.CoercionInputShape;
import dev.penstock.internal.shaded.jackson.databind.exc.InvalidDefinitionException;
import dev.penstock.internal.shaded.jackson.databind.exc.MismatchedInputException;
import dev.penstock.internal.shaded.jackson.databind.json.JsonMapper;
import dev.penstock.internal.shaded.jackson.databind.type.LogicalType;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of Jackson for a job's rows. No value is changed to make it fit. */
final class RowMappers {
  private static final int MAX_DEPTH = 200;

  private RowMappers() {}

  static JsonMapper.Builder builder() {
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(KafkaConnection.MAX_RECORD_BYTES)
                    .build())
            .build();
    return JsonCodec.builder(factory)
        .enable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
        .annotationIntrospector(new JobAnnotations());
  }

  static ObjectMapper forReading(ZoneId zone) {
    return builder()
        .addModule(
            ExactScalars.module(zone).setDeserializerModifier(new RowDeserializer.Installer()))
        .defaultLeniency(false)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(
            DeserializationFeature.ACCEPT_FLOAT_AS_INT,
            DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
            DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
        .enable(
            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
            DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS,
            DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
            DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                Stream.of(
                        CoercionInputShape.Integer,
                        CoercionInputShape.Float,
                        CoercionInputShape.Boolean)
                    .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
        .withCoercionConfig(
            char.class,
            letter -> letter.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
        .withCoercionConfig(
            Character.class,
            letter -> letter.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))
        .withCoercionConfig(
            BigDecimal.class,
            exact -> exact.setCoercion(CoercionInputShape.String, CoercionAction.TryConvert))
        .build();
  }

  /**
   * Says why Jackson failed, without quoting the data as its own message does.
   *
   * @throws PipelineException if the class is at fault, and not the record
   */
  static BadRecordException explain(Exception failure, Class<?> type) {
    Optional<PipelineException> refusal = CauseChain.first(failure, PipelineException.class);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    if (failure instanceof InvalidDefinitionException invalid) {
      throw PipelineException.invalid(
          "Cannot use %s for rows: Jackson cannot map %s. Use records, maps, or beans that have a constructor without arguments."
              .formatted(
                  type.getName(),
                  invalid.getType() == null ? "it" : invalid.getType().getRawClass().getName()));
    }
    if (!(failure instanceof JsonMappingException mapping)) {
      return failure instanceof BadRecordException bad
          ? bad
          : new BadRecordException("it is not valid JSON");
    }
    // The keys of a map are data, so only the names of properties are given.
    String path =
        mapping.getPath().stream()
            .map(
                step ->
                    step.getFieldName() == null || step.getFrom() instanceof Map
                        ? "*"
                        : step.getFieldName())
            .collect(joining("."));
    String subject = path.isEmpty() ? "it" : "its field " + SafeText.shorten(path, 200);
    String fault =
        CauseChain.first(failure, BadRecordException.class)
            .map(BadRecordException::reason)
            .orElseGet(() -> fault(mapping, type));
    return new BadRecordException(subject + " " + fault);
  }

  private static String fault(JsonMappingException failure, Class<?> type) {
    if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return "is not a valid " + mismatch.getTargetType().getSimpleName();
    }
    Throwable cause = failure.getCause();
    if (cause instanceof InputCoercionException) {
      return "is out of range";
    }
    return cause instanceof JsonProcessingException
        ? "is not valid JSON"
        : "does not fit "
            + type.getSimpleName()
            + (cause == null ? "" : ", which threw " + cause.getClass().getSimpleName());
  }
}
