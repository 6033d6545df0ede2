package dev.penstock.kafka.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RecordCodecsTest {
  private static final Instant NOON = Instant.parse("2024-03-01T12:00:00Z");
  private static final String WIDE =
      """
      {"type": "record", "name": "Wide", "fields": [
        {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
        {"name": "seen_at", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}]},
        {"name": "size", "type": {"type": "enum", "name": "Size", "symbols": ["SMALL", "LARGE"]}},
        {"name": "parts", "type": {"type": "array", "items": {"type": "record", "name": "Part", "fields": [{"name": "count", "type": "int"}]}}},
        {"name": "tags", "type": {"type": "map", "values": "double"}}]}
      """;

  enum Size {
    SMALL,
    @JsonProperty("big")
    LARGE
  }

  enum Plain {
    SMALL,
    LARGE
  }

  record Part(int count) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Nested(
      Optional<Double> one,
      List<Double> many,
      double[] bare,
      List<java.util.Date> times,
      Character letter,
      LocalDate day,
      Map<String, Integer> counts) {}

  record Zoned(OffsetDateTime at) {}

  record Row(
      long orderId,
      @Nullable String addressLine1,
      Optional<Part> part,
      @Nullable Byte tiny,
      @Nullable Double ratio,
      @Nullable Instant at) {}

  record Renamed(
      @JsonProperty("amount") @JsonAlias("sum") long total,
      @JsonIgnore @Nullable String secret,
      Size size) {}

  record Formatted(@JsonFormat(pattern = "dd.MM.yyyy") LocalDate day) {}

  record Wide(
      BigDecimal price,
      LocalDate day,
      Instant seenAt,
      Plain size,
      List<Part> parts,
      Map<String, Double> tags) {}

  static final class Bean {
    private int itemCount;

    public int getItemCount() {
      return itemCount;
    }

    public void setItemCount(int itemCount) {
      this.itemCount = itemCount;
    }
  }

  private final RecordCodecs codecs =
      new RecordCodecs(
          new SchemaRegistry() {
            @Override
            public List<String> schema(int id) {
              return List.of(WIDE);
            }

            @Override
            public int idOf(String subject, String schema) {
              return 1;
            }
          },
          ZoneId.of("+01:00"));

  @Test
  void namesMatchAsInAContract() {
    assertThat(
            read(
                Row.class,
                "{'ORDER_ID':1,'address_line_1':'a','other':[{}],'part':{'count':2},'ratio':3}"))
        .isEqualTo(new Row(1, "a", Optional.of(new Part(2)), null, 3.0, null));
    assertThat(read(Row.class, "{'orderId':1}").part()).isEmpty();
    assertThat(read(Bean.class, "{'item_count':4}").getItemCount()).isEqualTo(4);
    assertThat(write(new Bean(), "item_count")).isEqualTo("{'item_count':0}");
  }

  @Test
  void noValueIsChangedToFit() {
    Map<String, String> reasons =
        Map.ofEntries(
            Map.entry("{}", "its field orderId is missing"),
            Map.entry("{'orderId':null}", "its field orderId is not a valid long"),
            Map.entry("{'orderId':1.5}", "its field orderId is not a valid long"),
            Map.entry("{'orderId':'1'}", "its field orderId is not a valid long"),
            Map.entry("{'orderId':99999999999999999999}", "its field orderId is out of range"),
            Map.entry("{'orderId':1,'order_id':2}", "its field orderId comes twice"),
            Map.entry(
                "{'orderId':1,'addressLine1':7}", "its field addressLine1 is not a valid String"),
            Map.entry("{'orderId':1,'part':{}}", "its field part.count is missing"),
            Map.entry("{'orderId':1,'tiny':200}", "its field tiny is out of range"),
            Map.entry("{'orderId':1,'ratio':1e999}", "its field ratio is out of range"),
            Map.entry("{'orderId':1,'at':1709294400}", "its field at " + RecordTimes.NOT_A_TIME),
            Map.entry(
                "{'orderId':1,'at':'2024-02-30T00:00:00Z'}",
                "its field at " + RecordTimes.NOT_A_TIME),
            Map.entry("{'orderId':1} {}", "it is not a valid Row"),
            Map.entry("{'orderId':1", "it is not valid JSON"),
            Map.entry("", "it is not a valid Row"),
            Map.entry("null", "it is the JSON value null"));
    assertSoftly(
        softly ->
            reasons.forEach(
                (json, reason) ->
                    softly
                        .assertThatThrownBy(() -> read(Row.class, json), json)
                        .isInstanceOf(BadRecordException.class)
                        .hasMessage(reason)));
    for (String time : List.of("1782907200", "'1782907200'", "[1782907200]", "1782907200000.5")) {
      assertThatThrownBy(() -> read(Zoned.class, "{'at':" + time + "}"), time)
          .isInstanceOf(BadRecordException.class);
      assertThatThrownBy(() -> read(Nested.class, "{'times':[" + time + "]}"), time)
          .isInstanceOf(BadRecordException.class);
    }
    for (String field :
        List.of(
            "'one':1e999",
            "'one':9007199254740993",
            "'many':[1e999]",
            "'many':[1e-999]",
            "'bare':[1e999]",
            "'bare':[null]",
            "'letter':65",
            "'day':19000",
            "'counts':{'a':1,'a':2}")) {
      assertThatThrownBy(() -> read(Nested.class, "{" + field + "}"), field)
          .isInstanceOf(BadRecordException.class);
    }
    assertThat(read(Nested.class, "{'many':[0.1,2,'NaN',0.0]}").many())
        .containsExactly(0.1, 2.0, Double.NaN, 0.0);
    assertThat(read(Nested.class, "{'times':['2024-03-01T13:00:00']}").times())
        .containsExactly(java.util.Date.from(NOON));
    assertThat(read(Zoned.class, "{'at':'2024-03-01T13:00:00'}").at().toInstant()).isEqualTo(NOON);
    assertThat(read(Zoned.class, "{'at':'2024-03-01T07:00:00-05:00'}").at())
        .hasToString("2024-03-01T07:00-05:00");
    assertThatThrownBy(() -> read(Bean.class, "{}")).hasMessage("its field itemCount is missing");
    assertThatThrownBy(() -> read(Map.class, "{'a':1,'a':2}"))
        .isInstanceOf(BadRecordException.class);
  }

  @Test
  void theEventTimeNeedNotBeInTheClass() {
    RecordDecoder<Part> decoder =
        codecs.decoder(StreamSpec.RecordFormat.JSON, Part.class, Optional.of("at"));
    for (String time :
        List.of(
            "'2024-03-01T12:00:00Z'",
            "'2024-03-01T12:00:00.0004Z'",
            "'2024-03-01 13:00:00'",
            "'2024-03-01T07:00-05:00'",
            "1709294400000",
            "1709294400.000000000")) {
      assertThat(decoder.decode(bytes("{'count':1,'at':" + time + "}")).eventTime())
          .as(time)
          .isEqualTo(NOON.toEpochMilli());
    }
    assertThat(read(Row.class, "{'orderId':1,'at':'2024-03-01T12:00:00.25Z'}").at())
        .isEqualTo(NOON.plusMillis(250));
  }

  @Test
  void theJobsOwnAnnotationsAreHonouredOrRefused() {
    Renamed row = new Renamed(5, "hidden", Size.LARGE);

    assertThat(write(row)).contains("'amount':5", "'size':'big'").doesNotContain("hidden", "total");

    assertThat(read(Renamed.class, "{'sum':5,'secret':'x','size':'big'}"))
        .isEqualTo(new Renamed(5, null, Size.LARGE));
    assertThatThrownBy(() -> read(Formatted.class, "{'day':'01.03.2024'}"))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("@JsonFormat");
    assertThatThrownBy(() -> write(new Formatted(LocalDate.EPOCH)))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("@JsonFormat");
    assertThatThrownBy(() -> read(Runnable.class, "{}"))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining("Jackson cannot map");
  }

  @Test
  void avroKeepsEveryValueOrRefusesTheRow() {
    RowEncoder encoder =
        codecs.encoder(
            "t",
            new StreamSpec.TopicEncoding(
                StreamSpec.RecordFormat.AVRO, Optional.empty(), Optional.of(WIDE)),
            List.of());
    Function<String, Wide> priced =
        price ->
            new Wide(
                new BigDecimal(price),
                LocalDate.of(1960, 1, 2),
                NOON.plusNanos(1_000),
                Plain.LARGE,
                List.of(new Part(1), new Part(2)),
                Map.of("a", 0.1));
    RecordDecoder<Wide> decoder =
        codecs.decoder(StreamSpec.RecordFormat.AVRO, Wide.class, Optional.of("seen_at"));
    byte[] value = encoder.value(priced.apply("12.50"));

    assertThat(decoder.decode(value))
        .isEqualTo(new RecordDecoder.Decoded<>(priced.apply("12.50"), NOON.toEpochMilli()));
    assertThatThrownBy(() -> encoder.value(priced.apply("12.505")))
        .hasMessage("its field price does not fit the Avro schema");
    assertThatThrownBy(() -> encoder.value(new Part(1)))
        .hasMessage("the Avro schema has no field for its property count");
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      byte[] damaged = value.clone();
      damaged[5 + random.nextInt(value.length - 5)] = (byte) random.nextInt();
      Throwable thrown = catchThrowable(() -> decoder.decode(damaged));
      assertThat(thrown == null || thrown instanceof BadRecordException).as("%s", thrown).isTrue();
    }
  }

  private <T> T read(Class<T> type, String json) {
    return codecs
        .decoder(StreamSpec.RecordFormat.JSON, type, Optional.empty())
        .decode(bytes(json))
        .value();
  }

  private String write(Object row, String... names) {
    StreamSpec.TopicEncoding json =
        new StreamSpec.TopicEncoding(
            StreamSpec.RecordFormat.JSON, Optional.empty(), Optional.empty());
    return new String(codecs.encoder("t", json, List.of(names)).value(row), UTF_8)
        .replace('"', '\'');
  }

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }
}
