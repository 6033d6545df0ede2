package dev.penstock.runtime.internal.json;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.internal.shaded.jackson.core.JsonFactory;
import dev.penstock.internal.shaded.jackson.core.JsonGenerator;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reference is the mapper that the wire starts from. */
class JsonCodecTest {
  private static final ObjectMapper REFERENCE = JsonCodec.builder(new JsonFactory()).build();

  private record Times(Instant at, Duration lasts, LocalDate day, ZoneId zone) {}

  private record Sample(
      String text,
      int count,
      long size,
      boolean flag,
      Optional<BigDecimal> figure,
      Optional<Severity> severity,
      Map<String, Times> times,
      double share,
      Set<String> tags,
      List<Sample> children) {
    Sample {
      requireNonNull(text);
    }
  }

  @Test
  void recordsAreWrittenAndReadAsTheMapperDoes() throws Exception {
    Random random = new Random(7);
    for (int i = 0; i < 300; i++) {
      Sample sample = sample(random, 2);

      String json = JsonCodec.write(sample);

      assertThat(json)
          .isEqualTo(
              REFERENCE
                  .writer()
                  .with(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                  .writeValueAsString(sample));
      assertThat(JsonCodec.read(json, Sample.class)).isEqualTo(sample);
      assertThat(JsonCodec.read(JsonCodec.pretty(sample), Sample.class)).isEqualTo(sample);
    }
  }

  @Test
  void valuesAreWrittenAsTheyHaveAlwaysBeenStored() {
    Times times =
        new Times(
            Instant.parse("2026-07-03T16:00:00.120Z"),
            Duration.ofDays(30),
            LocalDate.of(2026, 7, 3),
            ZoneOffset.UTC);

    assertThat(
            JsonCodec.write(
                List.of(
                    times,
                    new BigDecimal("1E+3"),
                    Optional.empty(),
                    Map.of(Severity.INFO, 2L),
                    "\ud834")))
        .isEqualTo(
            """
            [{"at":"2026-07-03T16:00:00.120Z","lasts":"PT720H","day":"2026-07-03","zone":"Z"},\
            1000,null,{"INFO":2},"\\ud834"]\
            """);
  }

  @Test
  void aNumberIsWrittenInFullUpToTheLimitAndRefusedPastIt() {
    assertThat(JsonCodec.write(new BigDecimal("1E-25000"))).hasSize(25_002).endsWith("01");
    assertThatThrownBy(() -> JsonCodec.write(List.of(new BigDecimal("1E-25001"))))
        .isInstanceOf(PipelineException.class)
        .hasMessage("Cannot store a number of more than 25,000 digits. Round it.");
  }

  @Test
  void aFieldThatIsMissingIsEmptyAndOneThatIsUnknownIsPassedOver() throws Exception {
    String json = "{\"later\": {\"text\": [1, {}]}, \"text\": \"a\", \"size\": null, \"last\": 2}";

    assertThat(JsonCodec.read(json, Sample.class))
        .isEqualTo(REFERENCE.readValue(json, Sample.class))
        .isEqualTo(
            new Sample("a", 0, 0, false, Optional.empty(), Optional.empty(), null, 0, null, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{}",
        "{'text': 'secret'",
        "{'text': 'secret'} {}",
        "{'text': {'secret': 1}}",
        "{'text': 'secret', 'count': 3000000000}",
        "{'text': 'secret', 'flag': []}",
        "{'text': 'secret', 'severity': 'LATER'}",
        "{'text': 'secret', 'children': {}}",
        "{'text': 'secret', 'children': [",
        "{'text': 'secret', 'times': {'a': {'at': 'noon'}}}",
        "{'text': 'secret', 'times': {'a': {'zone': 'Mars/Olympus'}}}"
      })
  void damagedTextIsRefusedAndNotQuoted(String json) {
    assertThatThrownBy(() -> JsonCodec.read(json.replace('\'', '"'), Sample.class))
        .isInstanceOf(PipelineException.class)
        .hasMessageStartingWith("Cannot read a stored Sample")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  private static Sample sample(Random random, int depth) {
    Times times =
        new Times(
            Instant.ofEpochSecond(
                random.nextInt(), random.nextBoolean() ? 0 : random.nextInt(1_000_000_000)),
            Duration.ofMillis(random.nextInt()),
            LocalDate.ofEpochDay(random.nextInt(100_000)),
            ZoneId.of(List.of("Z", "UTC", "+08:00", "Europe/Zurich").get(random.nextInt(4))));
    return new Sample(
        text(random),
        random.nextInt(),
        random.nextLong(),
        random.nextBoolean(),
        Optional.of(BigDecimal.valueOf(random.nextLong(), random.nextInt(30)))
            .filter(unused -> random.nextBoolean()),
        Optional.of(Severity.ERROR).filter(unused -> random.nextBoolean()),
        Map.of(text(random), times),
        random.nextInt(8) / 8.0,
        Set.of(text(random)),
        Stream.generate(() -> sample(random, depth - 1)).limit(random.nextInt(depth + 1)).toList());
  }

  private static String text(Random random) {
    int[] letters = "a\"\\\n\0é𝄞 /".codePoints().toArray();
    int[] chosen = random.ints(random.nextInt(6), 0, letters.length).map(i -> letters[i]).toArray();
    return new String(chosen, 0, chosen.length);
  }
}
