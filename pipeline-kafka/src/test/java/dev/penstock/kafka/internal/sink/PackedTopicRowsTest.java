package dev.penstock.kafka.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedTopicRowsTest {
  @Test
  void rowsComeBackAsTheyWereAdded() {
    Random random = new Random(1);
    List<EncodedRow> given = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      given.add(
          new TopicEncoder.TopicRow(
              "topic" + random.nextInt(3),
              bytes(random, 3),
              bytes(random, i % 100 == 0 ? 400_000 : 500)));
    }
    List<EncodedRow> packed = new PackedTopicRows();
    given.forEach(packed::add);

    assertThat(packed).hasSameSizeAs(given);
    for (int i = 0; i < given.size(); i++) {
      assertThat(parts(packed.get(i))).isEqualTo(parts(given.get(i)));
    }
  }

  private static Object[] parts(EncodedRow encoded) {
    TopicEncoder.TopicRow row = (TopicEncoder.TopicRow) encoded;
    return new Object[] {row.topic(), row.key(), row.value()};
  }

  private static byte[] bytes(Random random, int most) {
    byte[] bytes = new byte[random.nextInt(most)];
    random.nextBytes(bytes);
    return random.nextInt(10) == 0 ? null : bytes;
  }
}
