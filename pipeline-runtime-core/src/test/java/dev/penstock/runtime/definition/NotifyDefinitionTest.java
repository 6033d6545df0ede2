package dev.penstock.runtime.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.spec.DefinitionDiff;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotifyDefinitionTest {
  @TempDir Path folder;

  @Test
  void aDiffNamesEachChannelWithItsOccasions() throws IOException {
    LoadedDefinition before =
        load("notify: [{channel: On-Call}, {channel: leads, when: approval}]");
    LoadedDefinition after =
        load(
            "schedule: {deadline: 2h}\nnotify: [{channel: on_call}, {channel: chat, when: [Stale, failed, stale]}]");

    assertThat(DefinitionDiff.between(before, after))
        .containsExactlyInAnyOrder(
            "schedule.deadline: (none) -> PT2H",
            "notify.on_call: failed, blocked -> failed, blocked, deadline",
            "notify.leads: approval -> (none)",
            "notify.chat: (none) -> failed, stale");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          notify: [{channel: a, when: [faild]}] | when 'faild' is not one of: failed, blocked, deadline, stale, approval, recovered
          notify: [{channel: a, when: []}] | 'when' needs at least one of: failed,
          notify: [{channel: a, when: }] | 'when' has no value
          notify: [{channel: a, when: deadline}] | 'deadline' needs 'schedule.deadline'
          notify: [{channel: a-b}, {channel: A.B}] | the channel 'a_b' is listed twice
          notify: [{when: failed}] | 'channel' is required
          notify: [{channel: a, to: b}] | unknown key 'to'
          notify: [{channel: 'https://example.com/s3cr3t'}] | 'channel' takes a name such as oncall
          schedule: {deadline: 2h} | nobody is told of this 'deadline'
          """)
  void aMistakeIsRefused(String keys, String problem) {
    assertThatThrownBy(() -> load(keys))
        .hasMessageContaining(problem)
        .hasMessageNotContaining("s3cr3t");
  }

  @Test
  void theNumberOfChannelsIsLimited() {
    Definition.Builder builder = Definition.builder("orders", "sales");
    IntStream.rangeClosed(0, 20).forEach(i -> builder.notify("c" + i));

    assertThatThrownBy(builder::build).hasMessageContaining("'notify' takes at most 20 channels");
  }

  private LoadedDefinition load(String keys) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("pipeline.yaml"), "pipeline: orders\nowner: sales\n" + keys);
    return (LoadedDefinition) Definition.load(file);
  }
}
