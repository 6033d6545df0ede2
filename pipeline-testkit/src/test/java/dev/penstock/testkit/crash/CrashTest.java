package dev.penstock.testkit.crash;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("crash")
class CrashTest extends CrashSuite {
  CrashTest() {
    super(
        new PostgresTables(), Stream.of(CrashWorkload.Kind.values()).map(Enum::name).toList(), 12);
  }
}
