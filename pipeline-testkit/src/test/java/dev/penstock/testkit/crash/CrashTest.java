package dev.penstock.testkit.crash;

import java.util.stream.Stream;

class CrashTest extends CrashSuite {
  CrashTest() {
    super(new PostgresTables(), Stream.of(CrashWorkload.Kind.values()).map(Enum::name).toList(), 12);
  }
}
