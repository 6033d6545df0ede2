package dev.penstock.controlplane.internal.jdbc.increment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableCheckpointTest {
  @Test
  void adjoiningDaysMakeOneRangeInWhateverOrderTheyCome() {
    TableCheckpoint checkpoint = TableCheckpoint.EMPTY;
    for (int day : new int[] {3, 1, 5, 2}) {
      checkpoint = with(checkpoint, "daily", day);
    }

    assertThat(checkpoint.appended())
        .containsExactly(
            new TableCheckpoint.AppendedRange("daily", 5, 6),
            new TableCheckpoint.AppendedRange("daily", 1, 4));
    assertThat(checkpoint.overlaps(new TableCheckpoint.AppendedRange("daily", 4, 5))).isFalse();
    assertThat(checkpoint.overlaps(new TableCheckpoint.AppendedRange("other", 1, 2))).isFalse();
    assertThat(checkpoint.covers(new TableCheckpoint.AppendedRange("daily", 3, 6))).isFalse();
  }

  @Test
  void itKeepsTheLatestRangesAndSaysThatItHasForgottenOthers() {
    TableCheckpoint checkpoint = TableCheckpoint.EMPTY;
    for (int key = 0; key < 500; key++) {
      checkpoint = with(checkpoint, "key " + key, 1);
    }
    assertThat(checkpoint.hasForgotten()).isFalse();

    checkpoint = with(checkpoint, "one more", 1);

    assertThat(checkpoint.hasForgotten()).isTrue();
    assertThat(checkpoint.appended())
        .hasSize(500)
        .startsWith(new TableCheckpoint.AppendedRange("key 1", 1, 2));
  }

  private static TableCheckpoint with(TableCheckpoint before, String request, int day) {
    return before.next(
        "v", Map.of(), Optional.of(new TableCheckpoint.AppendedRange(request, day, day + 1L)));
  }
}
