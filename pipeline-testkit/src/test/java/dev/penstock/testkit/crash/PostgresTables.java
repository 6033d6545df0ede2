package dev.penstock.testkit.crash;

import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.fixture.TableFixture;
import java.nio.file.Path;
import java.util.List;

/** The tables of a {@link TableFixture}. */
public final class PostgresTables implements CrashTables {
  @Override
  public SinkFixture open(Path folder) {
    return new TableFixture();
  }

  @Override
  public Output existing(Path folder, String asset) {
    return TableFixture.existing(asset);
  }

  @Override
  public void insert(Run run, String asset, List<String> rows) {
    TableFixture.insert(run, asset, rows);
  }
}
