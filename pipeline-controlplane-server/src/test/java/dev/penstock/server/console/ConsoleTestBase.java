package dev.penstock.server.console;

import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One server for all the tests of a class, which keep apart by their pipelines' names. */
@Timeout(180)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleTestBase {
  ConsoleScenario scene;

  @BeforeAll
  void serve(@TempDir Path folder) {
    scene = new ConsoleScenario(store(folder), folder);
  }

  @AfterAll
  void stop() {
    scene.close();
  }

  StoreFixture store(Path folder) {
    return new SqliteFixture(folder);
  }

  ConsoleVisitor approver() {
    return scene.signedIn("data-steward", AccessToken.Role.APPROVER);
  }

  ConsoleVisitor reader(String... pipelines) {
    return scene.signedIn("analyst", AccessToken.Role.READER, pipelines);
  }
}
