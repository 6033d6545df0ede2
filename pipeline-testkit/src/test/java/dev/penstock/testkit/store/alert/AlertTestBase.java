package dev.penstock.testkit.store.alert;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.support.LineageBackend;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** Gives each case a webhook on loopback as the channel oncall, and stops the clock at noon. */
abstract class AlertTestBase extends StoreTestBase {
  static final String ONCALL = "PIPELINE_CHANNEL_ONCALL";
  static final Job FAILS = fails(FailureClass.BAD_DATA);

  LineageBackend hook;

  @BeforeEach
  void openChannel() {
    fixture.setTime(NOON);
    hook = closing(new LineageBackend());
    setChannel(ONCALL, hook.url() + "/s3cr3t-path");
  }

  void setChannel(String variable, String address) {
    variables.put(variable, address);
    runtime = runtime(store).build();
  }

  /** A process that has no channel's address. */
  PipelineRuntime withoutChannels() {
    return runtime(store).variables(Map.of()).build();
  }

  AlertStore alerts() {
    return RuntimeStore.of(store).alerts();
  }

  /** Does one round of a scheduler's or a server's, that long after noon. */
  void watchAt(Duration sinceNoon) {
    fixture.setTime(NOON.plus(sinceNoon));
    new AlertDelivery(RuntimeStore.of(store), variables).noticeAndFlush();
  }

  List<Map<String, Object>> messages() {
    return hook.accepted().stream().map(body -> JsonCodec.readMap(body, Object.class)).toList();
  }

  List<String> received(String key) {
    return messages().stream().map(message -> String.valueOf(message.get(key))).toList();
  }

  List<String> titles() {
    return received("title");
  }
}
