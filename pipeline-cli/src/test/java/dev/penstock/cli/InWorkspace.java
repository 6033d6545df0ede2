package dev.penstock.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new workspace, and ends the processes that it leaves. */
public abstract class InWorkspace {
  public Workspace here;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    here = new Workspace(folder);
  }

  @AfterEach
  void close() {
    here.close();
  }
}
