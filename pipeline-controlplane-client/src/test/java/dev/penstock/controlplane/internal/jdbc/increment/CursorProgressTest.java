package dev.penstock.controlplane.internal.jdbc.increment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CursorProgressTest {
  @Test
  void aRunIsOvertakenOnceAnyTableHasAnotherState() {
    CursorProgress run = new CursorProgress(1, at("1"), at("2"));
    assertThat(run.isOvertaken(List.of())).isFalse();
    assertThat(run.isOvertaken(List.of(at("1")))).isFalse();
    assertThat(run.isOvertaken(List.of(at("1"), at("2")))).isTrue();
  }

  @Test
  void aRunThatKeptNoCursorDoesNotSetTheTableBack() {
    CursorProgress still = new CursorProgress(1, at("1"), at("1"));
    assertThat(still.stateToCommit(() -> List.of(at("9")))).isEqualTo(at("9"));
    assertThat(still.stateToCommit(List::of)).isEqualTo(at("1"));
    assertThat(new CursorProgress(1, at("1"), at("2")).stateToCommit(() -> List.of(at("1"))))
        .isEqualTo(at("2"));
  }

  private static Map<String, String> at(String cursor) {
    return Map.of("cursor", cursor);
  }
}
