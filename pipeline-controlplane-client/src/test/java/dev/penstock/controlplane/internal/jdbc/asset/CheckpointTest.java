package dev.penstock.controlplane.internal.jdbc.asset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.increment.TableCheckpoint;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CheckpointTest {
  @Test
  void adjoiningDaysMakeOneRangeInWhateverOrderTheyCome() {
    TableCheckpoint checkpoint = TableCheckpoint.EMPTY;
    for (int day : new int[] {3, 1, 5, 2}) {
      checkpoint = with(checkpoint, "daily", day);
    }

    assertThat(checkpoint.appended())
        .containsExactly(new TableCheckpoint.Range("daily", 5, 6), new TableCheckpoint.Range("daily", 1, 4));
    assertThat(checkpoint.overlaps(new TableCheckpoint.Range("daily", 4, 5))).isFalse();
    assertThat(checkpoint.overlaps(new TableCheckpoint.Range("other", 1, 2))).isFalse();
    assertThat(checkpoint.covers(new TableCheckpoint.Range("daily", 3, 6))).isFalse();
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
    assertThat(checkpoint.appended()).hasSize(500).startsWith(new TableCheckpoint.Range("key 1", 1, 2));
  }

  private static TableCheckpoint with(TableCheckpoint before, String request, int day) {
    return before.next("v", Map.of(), Optional.of(new TableCheckpoint.Range(request, day, day + 1L)));
  }
}
